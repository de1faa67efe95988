package prose

// This file has the tables for how firmly a clause asks. Most list what is understood, so a missing word costs only
// an "unverified".

// What may follow the verb of a request.
const (
	determiners List = "the,a,an,our,this,that,these,those,its,their,all,any,each,every,both,some,another,it,them," +
		"up,out,s"
	// valueLinks bring in what a thing is to become, and placeLinks where it is.
	valueLinks List = "to,into,with,for,of,and,using,via,by,as,like"
	placeLinks List = "in,inside,within,from,on,under,at"
	// looseLinks could bring in anything, so after a file they need a name.
	looseLinks List = "and,as,like,by"
	// explanations open a part that describes the result, or gives a reason.
	explanations List = "so,that,which,because,since,such that,in order to,where,to be"
	reasonJoints List = "so,because"
	// behaviours are what a program does, and may do on a condition of its own.
	behaviours List = "fail,run,skip,retry,stop,exit,warn,trigger,cancel,return,throw,log,only,also,not"
	// closings may end a request, and add nothing to it.
	closings = courtesies + ",now,right now,right away,too,as well,also,again,first,for me,for us,for now,today," +
		"accordingly,entirely,completely,altogether,instead,here,asap,anymore,any more,while you re at it,at all"
	pleasantries  List = "hi,hey,hello,nice,but,still,cheers"
	wrappingUp    List = "commit,push,commit it,push it,open a pr"
	askingForWord List = "let me know"
	// partNouns name a part of a project, and so may follow a name.
	partNouns List = "file,folder,directory,dir,repo,repository,project,codebase,code,root,config,configuration," +
		"workflow,pipeline,job,step,matrix,script,module,package,library,dependency,dep,version,test,suite,table," +
		"column,index,schema,database,migration,variable,var,key,setting,timeout,cache,image,runner,build,function," +
		"handler,header,check,lint,linter,validation,change,edit,work,git,main,master,latest,lts,support,caching," +
		"minute,second,ms,mb,gb"
	// talkNouns are places in the conversation, or in the course of the work. None is in the project.
	talkNouns List = "plan,scope,list,todo,agenda,proposal,summary,answer,backlog,ticket,pr,commit,diff,approval," +
		"permission,consent,go-ahead,theory,separate,next,end,morning,evening,afternoon,sprint,hour,day,night"
	people List = "i,we,you,me,us,my,your,he,she,his,her,someone,somebody,nobody"
	// provisos make an act wait on something.
	provisos List = "if,when,whenever,unless,once,after,until,till,provided,assuming,suppose,supposing,imagine," +
		"in case,as soon as,as long as,long as,pending,maybe,perhaps,hypothetically,otherwise"
	// otherTimes put an act off, or give it to somebody else.
	otherTimes List = "later,tomorrow,tonight,someday,eventually,yesterday,future,week,weeks,weekend,month,months," +
		"year,quarter,next time,another time,monday,tuesday,wednesday,thursday,friday,saturday,sunday,not now," +
		"not yet,not today,not this time,myself,ourselves"
)

// What may stand over a list of requests.
const (
	// askingHeadings ask by themselves, and headingFillers may go with them.
	askingHeadings List = "todo,to do,to-do,todos,task,tasks,step,steps,plan,changes,change,fix,fixes,requirements," +
		"goal,goals,request,instructions,implementation,checklist,action items,acceptance criteria,please,do," +
		"following,in scope,modify,update,create,delete,remove,add,need,want,things,feat,chore,can you,could you"
	headingFillers List = "the,a,an,these,this,my,our,your,you,i,we,to,for,of,in,and,is,are,s,here,what,some,few," +
		"two,three,more,now,next,then,also,first,finally,all,files,file,proposed,required,needed,remaining,make," +
		"apply,implement,ok,okay,yes,order,me,d like"
	pointingAhead    List = "these,those,following,below,here,this"
	ownersOwn        List = "my,for me,i need to,i want to,i do,i make"
	numberedHeadings List = "step,phase,task,part,stage"
	finishedWords    List = "done,already,did,completed,finished,previously"
)

// Taking a request back.
const (
	retractions List = "scratch that,strike that,never mind,nevermind,nvm,second thought,second thoughts," +
		"changed my mind,take that back,take it back,kidding,joking,disregard,forget it,forget that,forget about," +
		"forget what,forget the above,ignore that,ignore this,ignore what,ignore the above,ignore my,cancel that," +
		"skip that,belay that,hold off,hold on,wait for me,wait for my,wait until,ask me,ask first,check with me," +
		"leave it,leave that,do not bother,actually no,wait no,no wait,or not,better not,rather not"
	framingVerbs List  = "says,said,wrote,writes,wants,suggested,imagine,suppose"
	tickedOff    Marks = "~~|✅|✓|✔"
	// standInWords are all that "don't do that yet" has for an object.
	standInWords = pronouns + ",do,so,yet,now,actually,really,though,please,today,this time,after all,need,one"
	// unsettling words keep a remark from being a plain fact.
	unsettling = people + "," + provisos + "," + otherTimes + "," + reporting + "," + finishedWords + "," +
		talkNouns + "," + foreignWords + ",would,could,might,example,idea,option,joke,mistake,optional"
	// stating makes a remark a statement of fact.
	stating List = "is,are,was,were,s,has,have,does,keeps,takes,uses,needs,should,must,runs,times out"
)
