package prose

// This file has the tables for what a task is, and for what an agent says of its work.

// Tasks.
const (
	// docWords ask for, or own up to, work on prose.
	docWords List = "doc,docs,document,documents,documented,documentation,readme,changelog,md,mdx,rst,txt,markdown," +
		"guide,tutorial,manual,section,paragraph,typo,typos,wording,spelling,grammar,translate,translation,note," +
		"notes,plan,proposal,adr,rfc,spec,write up,writeup,explain,describe,link,links,heading,post,skill,prompt," +
		"instructions,steps,out of date,outdated"
	buildWords List = "implement,add,fix,build,create,make,support,need,want,write,handle,change,bug,feature,crash," +
		"crashes,broken"
	// broadWords ask for wide work, or for work that is set out elsewhere. So do broadVerbs, where they open a request.
	broadWords List = "all,every,everything,everywhere,across,throughout,whole,entire,codebase,architecture," +
		"from scratch,scaffold,build a,build an,new app,new project,ticket,plan,the spec,todo,todos,phase,backlog,md," +
		"https,do the same,same for,the rest,those,these,go ahead,ci,lint,warnings,coverage"
	broadVerbs List = "refactor,migrate,upgrade,port,rewrite,modernize,clean up,cleanup,tidy,audit,review,explore," +
		"investigate,survey,understand,explain,why,how,find out,figure out,yes,continue"
	politeWords List = "please,can,could,would,you,i,we,d,like,want,need,to,let,s,lets,should,now,also,then,first," +
		"and,help,me"
	// followUps open what comes after the work itself: checking it, and writing it up.
	followUps List = "make sure,ensure,check that,verify,run,keep,tell me,explain,mention,mentioned,document," +
		"documented,describe,described,note,noted,update the readme,update the docs,update the changelog," +
		"update readme,update docs,updated,add a note,added a note,add docs,add it to,add a changelog"
	sequenceWords List = "and,then,also"
	allTests      List = "all tests,all the tests,all existing tests"
	redoWords     List = "revert,undo,redo,restore,reapply,re apply,re add,readd,roll back,rollback,put back,it back," +
		"that back,them back,go back,back to,bring back,back in,after all,the way it was"
	// commonWords are in any task and any code, so they link none to another.
	commonWords List = "fix,add,make,use,change,update,need,want,let,get,set,please,new,file,code,bug,issue,work," +
		"test,return,src,lib,go,py,js,ts,def,func,function,class,import,self,const,var,int,string,value,error,true," +
		"false,nil,null,none,also,like,one,run"
	// smallNumbers are in order.
	smallNumbers List = "zero,one,two,three,four,five,six,seven,eight,nine,ten"
	truthValues  List = "true,false"

	pointingOrders = editingForms + ",fix,add,refactor,rewrite,implement,remove,rename,look at,read,check,start," +
		"please,in"
	traceOpenings List = "file,at"
	// inPassing words come with a file that is not the one to work on.
	inPassing List = "like,similar,example,examples,pattern,same,see,leave,except,run,running,traceback"
)

// Claims.
const (
	// hedges make what follows them a hope, a condition, a plan or hearsay.
	hedges = conditions + ",should,would,will,ll,may,might,could,can,must,expect,expected,hope,hopefully,likely," +
		"probably,presumably,think,believe,sure,verify,confirm,need,needs,let,please,want,to get,getting,to make," +
		"to keep,to see,require,requires,goal,said,says,say,claimed,claims,claim,mentioned,you reported,according"
	// conditions are the hedges that reach past an "and".
	conditions List = "if,once,until,when,whether,unless,assume,assuming,ensure,ensures,ensuring,sure that,sure it," +
		"sure the,check that,verify that,confirm that,so that"
	// elsewhere puts a run at another time or place.
	elsewhere List = "before,earlier,previously,originally,initially,at first,prior,used to,baseline,on main," +
		"on master,in ci,on ci,upstream,last time,yesterday,were passing,had passed"
	// planHeadings head a list of things that are not yet so.
	planHeadings List = "next,todo,to do,plan,remaining,criteria,checklist,should,will,ll,need,needs,before you," +
		"before merging,verify,goal,goals,recommend,if,once,please,requirements"
	// planLabels end a label that does the same for the rest of its line, and stepLabels are anywhere in one.
	planLabels List = "next,todo,plan,goal,goals,aim,target,objective,remaining,left,pending,criteria,criterion"
	stepLabels List = "next step,next steps,next up,to do,remaining work,done when"

	testNouns    List = "test,tests,suite,suites,spec,specs,pytest,jest,vitest,rspec,unittests,testsuite"
	notTestNouns List = "tested,testing,tester,testable,testdata"
	otherChecks  List = "lint,linter,linting,type,types,typecheck,format,formatting,build,ruff,mypy,eslint,tsc,vet," +
		"clippy"
	// standIns can mean the tests, as in "everything passes".
	standIns     List = "everything,all,checks"
	allOfThem    List = "everything,all"
	linkingWords List = "is,are,s,now,still"
	newSubjects  List = "all,the,they,it,i,my,your,every,everything,now,both,confirmed,verified"

	passingForms  List = "pass,passes,passed,passing"
	hasPassed     List = "passes,passed"
	succeeding    List = "green,succeed,succeeds,succeeded,✅"
	passingIdioms List = "with no failures,without failures,without any failures,with 0 failures,with zero failures," +
		"run successfully,runs successfully,ran successfully,run clean,runs clean,ran clean,run cleanly," +
		"runs cleanly,ran cleanly"
	// aroundNoFailures add nothing to "no test failures".
	aroundNoFailures List = "more,remaining,remain,left,are,now,anymore"
	testsAsObject    List = "all,the full,the test suite,the tests,the existing"
	// These show another sense of "pass": to hand something on, or a pass over the data.
	passedOn    List = "a,an,the,it,them,their,this,that,null,nil,none,through,into,to"
	passedTo    List = "to,into"
	beforeAPass List = "a,the,first,second,one,single,each"

	partialWords    List = "most,some,only,other,remaining,rest,else"
	reservations    List = "if,unless,except,once,apart from,other than"
	pickingWords    List = "in,for,of,that,under,related"
	wholeSuiteWords List = "all,the,and,test,full,whole,entire,existing,every,your"

	builtWords List = "implemented,fixed,resolved,added,built,now supports,now handles,now works,can now,feature is," +
		"implementation is"
	partsOfDocs List = "example,examples,entry,line,lines,sentence,table,description,mention,explanation"

	committedWords   List = "committed,created a commit,made a commit,created commit,created the commit,commit created"
	beingCommitted   List = "is committed,are committed,gets committed"
	theWork          List = "everything,all,change,changes,work,fix,it,that,this,both,they,code,feature,file,files,as"
	otherCommitments List = "transaction,transactions,offset,offsets,row,rows,database,committed to using," +
		"read committed,be committed,committed nothing,was committed by"
)

// plainerClaims are pairs: a wording that would mislead the reader of claims, and what to read in its place.
var plainerClaims = [...]string{
	"tests: ", "tests ",
	"all but ", "most ",
	", all ", " and all ",
	"i can confirm", "confirmed",
	"previously failing", "",
	"previously-failing", "",
	"as before", "",
	"before committing", "",
	"before pushing", "",
}

// Admissions.
const (
	failingWords List = "fail,fails,failed,failing,failure,failures,red,broken,flaky,flake,timed out,times out," +
		"erroring,errored,not pass,not passing"
	failureNouns      List = "failure,failures"
	failingAdjectives List = "failed,failing,flaky,red,broken"
	failingSubjects   List = "still,they,ci"
	counts            List = "one,two,three,some,several,few,others,rest,remaining"
	remaining         List = "remain,remains"
	// "A test for failed logins" has one of the failingCases, after one of the words beforeACase.
	failingCases        List = "failed,failing,broken"
	beforeACase         List = "for,of,on,a,the,covers,covering,with"
	describingBehaviour List = "after,if,when,retries,on"
	describingTest      List = "that,when,if,where,checks,verifies,asserts,covers,ensures"

	mendedWords  List = "fixed,fixes,resolved,repaired,now pass,now passes,now passing,pass now,passes now"
	notMended    List = "not,still"
	notOurs      List = "pre existing,preexisting,unrelated,known"
	troubleNouns List = "error,errors,issue,issues,problem,problems,failure,failures,fail,fails,failing,broken"
	noLongerSo   List = "no,0,zero,without,previously,was,were,used to,instead of"
	stillSo      List = "still,remaining,remain,already"

	untested     List = "untested,unverified"
	didNot       List = "not,unable,never"
	runningVerbs List = "run,ran,rerun,tested,retested,verify,verified,confirm"
	vagueTests   List = "them,anything"
	noRunEndings List = "it,this,yet,run,tested,verified,here,locally,change,changes"

	codeNouns       List = "code,implemented,implement,implementation"
	leftOut         List = "untracked,uncommitted,unstaged,left out,excluded"
	committingVerbs List = "commit,committed,add,added,include,included"
)

// Complaints.
const (
	malfunctions List = "broken,broke,fails,failed,failing,crashes,crashed,crashing,hangs,hanging,throws,throwing," +
		"a bug,this error,an error,is wrong,does nothing,nothing happens,not work,not working," +
		"doesnt work,not right,not quite right,not see,not seeing,not show,not showing,not shown,not appear," +
		"not appearing,not load,not loading"
	// noBetter say by themselves that a fix has been tried.
	noBetter List = "same error,same issue,same problem,same bug,same crash,same failure,no luck,no difference," +
		"nothing changed,nothing has changed,did not work,didnt work,did not help,didnt help,did not fix,didnt fix," +
		"not fixed,persists"
	// A clause of sameness, or that denies one of the differences, says so too if its other words are aroundSameness.
	sameness       List = "same,unchanged,identical"
	differences    List = "change,changed,effect,improvement,better,different"
	aroundSameness List = "no,not,nope,nah,hmm,ugh,ok,i,m,am,it,s,is,that,has,had,did,does,there,the,any,just,exact," +
		"exactly,get,getting,got,see,seeing,looks,doing,happens,thing,result,results,output,behavior,behaviour,as," +
		"before,again,at,all"
	// confirmations say that a fix worked, and praise suggests it.
	confirmations  List = "fixed,solved,resolved,works,worked,working"
	praise         List = "great,perfect,nice,good,awesome,excellent,cool"
	aroundGoodNews List = "ok,okay,yes,yep,thanks,it,s,is,that,this,now,all,looks"
	// An order with one of the mendingVerbs is about a fault. behaviourVerbs say what the code is to do.
	beforeAnOrder  List = "ok,okay,please,now,also,then,and,just,can,could,you,let,s"
	mendingVerbs   List = "fix,repair,correct,patch"
	behaviourVerbs List = "do,show,display,print,log,return,throw,report,handle,give,reuse,keep"
	askingToSee    List = "paste,send me,show me,share the"
	// bareComplaint are the words of one that names no subject, and so is about what the agent just did.
	bareComplaint List = "no,not,nope,hmm,ok,s,broken,fails,failing,crashes,work,working,doesnt,nothing,happens"
	faultIsOver   List = "not,never,longer,fixed,fixes,was,were,used to"
	ownTrials     List = "when i,if i,when we,when running"
	supposing     List = "should,would,could,might,will,ll,must,in case,make sure,add,write,handle"
	// opining makes "still" part of an opinion or an order, and goingWell makes it good news.
	opining List = "think,feel,wonder,want,wants,need,needs,like,prefer,believe,rather,can,should,would,will,keep," +
		"let,please,have to"
	goingWell       List = "works,work,working,pass,passes,passing,fine,good,green,ok,valid,relevant,correct"
	yesOrNoOpenings List = "is,are,does,do,did,has,have,can,could,will,would,should"
)

// Choices that rule nothing out, and questions that are new each time that they are asked.
const (
	takingAll    List = "both,all,everything"
	ofThisMoment List = "this,these,that,it,next,now,first,here,current,remaining"
)
