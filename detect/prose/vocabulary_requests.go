package prose

// This file has the tables for how far a prompt says what the work is.

// Words that are about how the work goes on, and not about what it is.
const (
	choreWords List = "commit,push,pr,prs,mr,pull,request,branch,merge,rebase,git,github,gitlab,repo,open,create,new," +
		"start,begin,resume,implementation,step,phase,task,rest,remaining,everything,batch,agent,subagent,parallel," +
		"take,look,ask,confirm,approve,accept,recommended,already,until,hello,hi,hey,ll,ve,code,using"
	// ownersActs open a remark on what the owner does.
	ownersActs List = "i will,i ll,i ve already,i have already,i already,i m going to,i am going to"
	urgings    List = "go ahead,go on,go for it,proceed,continue,carry on,keep going,get going,make it so,build it," +
		"ship it,do it"
	// starting is a go-ahead when it names no work of its own.
	starting List = "start,begin,get started"
)

// Requests that are written down somewhere else.
const (
	reviewNouns List = "review,reviewer,comment,feedback,finding,suggestion,nit"
	// sourceNouns can hold a request.
	sourceNouns = reviewNouns + ",issue,ticket,story,plan,spec,todo,checklist,instruction,prd,rfc,item,point,gap"
	// ranks pick some from a list.
	ranks List = "critical,major,minor,high,medium,low,top,severity,priority,important,other,last," +
		"two,three,four,five"
	forgeNouns List = "pr,prs,mr,pull request,merge request,github,gitlab"
	// carryingOut is what one does with a request. Only what enacts can be said of any document.
	enacting    List = "implement,follow,execute,carry,described,specified,outlined,according"
	carryingOut      = enacting + ",address,resolve,handle,tackle,solve,close,read,see,check,investigate,left,latest"

	// citing words bring in a reference for the record.
	citing List = "see,also,cf,ref,refs,context,background,fixes,closes,resolves"

	// standardNames are numbered as tickets are.
	standardNames List = "utf,sha,iso,aes,rsa,gpt,http,tls"

	trackerPaths Marks = "/issue|/pull/|/merge_requests/|/actions/runs/|/jobs/|/pipelines/|/browse/|/discussions/"
	pictureMarks Marks = "[image"
)

// Requests whose extent shows only in the code, or in a tool's output.
const (
	failureWords List = "fail,failure,broken,break,red,error,warning,pass,green,hint,problem"
	checkWords   List = "ci,build,test,suite,lint,linter,check,type,typecheck,pipeline,compile,compiler,run"
	partsOfCI    List = "job,jobs,step,steps,workflow,stage"
	// needless tells what is to go by a property, and anyCode is all that it may be said of.
	needless List = "dead,unused,obsolete,stale,leftover,junk,cruft,unnecessary,unneeded,redundant,duplicate," +
		"deprecated,unreachable,temporary,old,legacy"
	anyCode List = "code,file,folder,script,module,stuff,thing,anything,whatever,codebase,project,find,see,come," +
		"across,around,bit,little,mess"
	tidyingVerbs List = "clean,cleanup,tidy,simplify,prune,dedupe,deduplicate"
	formatWords  List = "format,formatting,reformat,fmt,gofmt,prettier,whitespace,indentation"
)

// Requests only to look.
const (
	lookingOnly List = "review only,read only,read-only,research only,analysis only,investigation only,plan only," +
		"planning only,question only,just a question,just asking"
	onlyWords      List = "just,only"
	reviewingVerbs List = "review,investigate,analyze,analyse,research,audit,diagnose"
	lookingVerbs        = reviewingVerbs + ",explain,describe,answer"
	// holdingBack are the verbs that, when forbidden of everything, leave nothing to do but look.
	holdingBack List = "fix,implement,write,make,apply,code"
	changeNouns List = "changes,edits,modifications"
	// reportNouns are made in the answer, and in no file.
	reportNouns   List = "plan,summary,list,report,review,proposal,suggestion,recommendation,overview"
	draftingVerbs List = "make,write,create,draft,prepare"
	tellingVerbs  List = "give,show,list,summarize,summarise,report,find,identify,assess,evaluate,examine,take,let," +
		"validate,verify,confirm,test,plan,propose,suggest,recommend,outline"
	ifWords List = "if,otherwise,unless"
)

// Uncommitted work.
const (
	uncommittedWords List = "uncommitted,unstaged,staged,untracked,local,working,worktree,my,all,everything,head"
	workNouns        List = "changes,change,edits,work,modifications,everything,tree,files"
	startingOver     List = "git reset,reset hard,reset --hard,hard reset,git clean,git checkout,git restore," +
		"start over,from scratch,clean slate,last commit"
	scrappingVerbs = undoVerbs + ",reset,wipe,drop,scrap,nuke,ditch,dump,trash,toss,rid,clean,remove,delete"
)

// installCommands bring in the packages that follow them.
const installCommands List = "npm i,pnpm i,bun i,bun add,bun install,uv add,uv pip install,pip3 install,poetry add," +
	"pipenv install,go get,gem install,bundle add,composer require"
