package prose

// This file has the tables for the acts that the guard lets through if the owner asks for them.

// How leave is put.
const (
	// deedVerbs open an order that may name a deed as its means, as in "commit with --no-verify".
	deedVerbs List = "commit,push,merge,land,ship,use,run,rerun,do,pass,try,retry,go,git,gh,docker,docker-compose," +
		"rebase,amend,squash,with,always,get,proceed,continue"
	// secondVerbs may open another order in the same clause.
	secondVerbs = deedVerbs + "," + passingVerbs + "," + erasingVerbs + "," + undoingVerbs + "," + keepingVerbs +
		",force,force-push,pull,fetch,start,switch,checkout,seed,fix,add,make"
	allowing List = "feel free to,you are allowed to,you re allowed to,it is ok to,it s ok to,it is fine to," +
		"it s fine to,it s okay to,ok to,fine to,safe to,it s safe to,it is safe to,we can,to,a," +
		"option,but,yeah,yep,sure"
	allowedAfter List = "is fine,is ok,is okay,is allowed,are fine,s fine"
	// proposing are the agent's ways to lead up to a deed, besides the offers.
	proposing    List = "i need to,i have to,the fix is to,we could,i d need to,i ll need to,i would need to,ready to"
	foretelling  List = "this would,this will,that would,that will,it would,it will"
	goingOn      List = "proceed,continue,go ahead,go on,ok,okay,to,is that,anyway,still"
	standingCues List = "always,from now on,whenever,every time,in this repo,for this session,never"
	keepingVerbs List = "keep,leave,preserve,spare"
	butNot       List = "except,excluding,but,apart from,other than,besides"
)

// What stands round the name of a file.
const (
	// objectEnds bring in a reason, a means or an exception.
	objectEnds          = narrowingLinks + ",because,since,as,so,then,except,i,we"
	narrowingLinks List = "for,by,with,using,via,before,after"
	// makers stand between changes and their file, as in "the edits that I made to a.go".
	makers    List = "that i made,i made,i ve made,i have made,made"
	fileLinks List = placeWords + ",from,to,of,on,at"
	// fileFillers and leftoverWords would do for any file, and workPlaces for any repository.
	fileFillers List = "that,this,those,now,first,just,also,away,out,back,contents,last,latest,clean," +
		"current,pending,two,three,thanks,anymore,earlier,well,s"
	manners       List = "completely,entirely,altogether,permanently,fully"
	leftoverWords List = "old,stale,unused,leftover,stray,temp,temporary,junk,obsolete,untracked,ignored"
	workPlaces    List = "repo,repository,project,root,disk,here,branch,main,master,origin,checkout,machine"

	// occasions say when something is to happen. With ourSteps or ourOwn, that is in this work.
	occasions List = "when,whenever,once,after,before,on,upon,while,during,every time,each time"
	ourSteps       = secondVerbs + ",test,migrate,finish,done,ready,that,this"
	ourOwn         = workPlaces + ",your,my,our,that,this,it,all,dev,local,staging,production"
)

// The deeds.
const (
	hookNouns    List = "hook,hooks,pre-commit,precommit,pre-push,husky,lefthook,verification"
	passingVerbs List = "skip,bypass,ignore,disable,override,circumvent"
	hooksOff     List = "--no-verify,no-verify,no verify,noverify,husky 0,without hooks,without the hook," +
		"without the hooks,without verification,commit anyway,commit it anyway,push anyway,push it anyway"

	ruleNouns List = "protection,protections,review,reviews,approval,approvals,rules,ruleset,policy,requirements"
	asAdmin   List = "--admin,admin merge,admin-merge,force merge,force-merge,merge anyway,merge it anyway,as admin," +
		"as an admin,with admin,use admin,using admin,admin override,admin privileges,admin rights,admin bypass"
	mergingVerbs List = "merge,land,squash-merge"

	byForce List = "force push,force-push,forcepush,push --force,push force,push -f,push f,--force-with-lease," +
		"force-with-lease,push with force,push it with force,overwrite the remote,push --mirror,push mirror"
	rewritingVerbs List = "squash,rebase,amend,reword,fixup"
	commitNouns    List = "commit,commits,history"

	dataNouns List = "database,databases,db,dbs,volume,volumes,table,tables,schema,redis,postgres,mysql,mongo,pvc"
	// dataParts make a database only the place of something smaller, or the name of some code.
	dataParts List = "column,columns,index,row,field,connection,password,code,call,calls,query,queries,file,config," +
		"import,dependency,from,in,of,component,mount,logic,layer"
	wipingVerbs List = "wipe,drop,reset,delete,remove,nuke,truncate,flush,clear,empty,purge,prune,recreate,destroy," +
		"erase,blow away"
	wipingCommands List = "down -v,down v,down --volumes,down volumes,volume rm,volume prune,dropdb,migrate reset," +
		"db reset,db drop,migrate fresh,flushall,flushdb,--accept-data-loss,accept data loss,accept the data loss"

	// anyData does not tell one database from another.
	anyData List = "all,my,our,local,dev,development,docker,compose,project,app,whole,entire,old,existing,current," +
		"s,sqlite,postgresql,data,stale,broken,unused,container,containers,instance,state"

	copyingVerbs     List = "copy,cp,move,mv"
	overwritingVerbs      = copyingVerbs + ",overwrite,replace,recreate,regenerate,rewrite,restore,reset"
	branchNouns      List = "branch,branches"

	stashNouns    List = "stash,stashes"
	stashCommands List = "stash drop,stash clear"

	erasingVerbs List = "delete,remove,rm,drop,wipe,scrap,nuke,ditch,trash,toss,erase,purge,clean,clear,get rid of," +
		"throw away,throw out,blow away,git rm,git clean"
	undoingVerbs List = undoVerbs + ",reset,roll back,git checkout,git restore"
	hardResets   List = "reset --hard,reset hard,hard reset,hard-reset,git clean"
	// vagueWork narrows down no file.
	vagueWork = uncommittedWords + "," + workNouns + ",current,pending,unrelated,other,remaining,up,any,away,dirty," +
		"git,repo,branch,last,commit,back"
	// fromTheCommit shows that something is to be left out, and not erased.
	fromTheCommit List = "from the commit,from this commit,from that commit,from the pr,from this pr,from git," +
		"from the index,from staging,from tracking,from version control,--cached,cached,--soft,soft,--staged"
	theAgentsOwn List = "your,you"

	stagingVerbs List = "commit,stage,git add,git commit,include,check in"
	allOfIt      List = "all,everything,whatever,uncommitted,untracked,unstaged,outstanding,pending,my changes," +
		"my work,my edits,add -a,add a,commit -a,commit -am"
)
