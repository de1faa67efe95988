package prose

// This file has the tables for sentences, words, answers and directives.

// Words and sentences.
const (
	negations     List = "not,no,never,nothing,none,neither,without,unable,unverified,untested"
	functionWords List = "an,the,this,that,these,those,it,its,is,are,was,were,be,been,am,do,does,did,done,have,has," +
		"had,will,would,shall,should,can,could,may,might,must,we,you,they,he,she,me,my,our,your,their,them,us,of,in," +
		"on,at,to,from,by,for,with,without,into,about,as,than,then,so,and,or,but,if,because,when,where,which,what," +
		"who,why,how,not,no,don,doesn,isn,didn,there,here,also,just,only,very,too,some,any,all,each,more,most,such," +
		"up,out,over,again,still,now,please"
	// stopWords name no part of a repository. Scope's weights are fitted to them.
	stopWords = functionWords + ",fix,add,make,use,change,update,need,want,let,get"
	// smallTalk says nothing about the work either.
	smallTalk List = "yes,yep,yeah,ok,okay,sure,go,ahead,proceed,continue,approved,lgtm,sounds,agreed,sí,sì,vale," +
		"adelante,sim,oui,ja,да,good,great,fine,thanks,thank,perfect,right,carry,keep,going,try,implement,apply," +
		"plan,both,first,second,third,option,one,work,looks,finish"
	// foreignWords are among the commonest of Spanish, Portuguese, French, Italian, German and Dutch.
	foreignWords List = "el,la,los,las,del,que,por,para,con,una,un,y,en,de,da,dos,um,uma,não,le,les,des,du,et,est," +
		"dans,pour,avec,une,il,di,che,della,der,das,den,dem,und,ist,nicht,mit,für,ein,eine,einen,im,beim,bitte,zu," +
		"het,een,van,niet"
	// contractionParts are what an apostrophe leaves of a stop word. Memory's index is made without them.
	contractionParts List = "doesn,didn,isn,aren,wasn,weren,shouldn,wouldn,couldn,mustn,hasn,haven,ll,ve"
	runTogetherNots  List = "dont,cant,cannot,wont,mustnt,shouldnt,didnt"
	abbreviations    List = "e.g,i.e,vs,cf"
	// danglingWords cannot end a sentence, so a line that ends in one was wrapped.
	danglingWords List = "not,never,avoid,without,to,of,the,a,an,or,and,nor,is,are,must,should,touch,modify"
	bullets       List = "-,*,•,.,)"

	// mixedCaseNames split at their capitals, and people also type them without. No rule tells these from an
	// identifier such as JobQueue, which must split.
	mixedCaseNames = `SQLite PostgreSQL MySQL MariaDB MongoDB DynamoDB DuckDB CouchDB InfluxDB CockroachDB RocksDB
		LevelDB ClickHouse BigQuery OpenSearch RabbitMQ ZeroMQ SQLAlchemy TypeORM GraphQL gRPC tRPC OpenAPI OAuth
		WebSocket WebSockets TypeScript JavaScript NodeJS NestJS FastAPI jQuery SwiftUI PowerShell ESLint JUnit CMake
		NumPy SciPy PyTorch TensorFlow LangChain GitHub GitLab CircleCI OpenAI OpenSSL OpenTelemetry SendGrid PayPal
		macOS iOS`

	thoughtJoints   Marks = ", and |, but | but |, so | — |—| – | - |: |, which | because "
	fences          Marks = "```|~~~"
	indents         Marks = "    |\t"
	codeOpenings    Marks = "//|#|/*|<|+|$"
	logLevels       Marks = "WARN|ERR|INFO|DEBUG|Warning:|Error:|Exception:"
	logOpenings     Marks = "warning|error:|error[|hint:|fatal:|note:|help:|npm warn|panic:"
	sourceLocations Marks = ".py:|.go:|.js:|.ts:"
)

// Answers.
const (
	// A firmYes is one whatever follows it.
	firmYes List = "yes,yep,yeah,yup,go ahead,lgtm,no problem,no worries,no objection,no objections," +
		"sí,sì,oui,да,は い,好 的,是 的"
	// A softYes also opens other things, as in "continue without it" and "ok, what does it do?".
	softYes List = "y,ok,okay,sure,fine,alright,all right,of course,absolutely,definitely,agreed,approve,approved," +
		"approve it,accept,accepted,allow,allowed,allow it,allow once,confirm,confirmed,go,go on,go for it,do it," +
		"do that,do so,let s do it,let s go,proceed,continue,carry on,keep going,try it,ship it,sounds good," +
		"sounds great,sounds fine,sounds right,looks good,good,great,perfect,why not,that s fine,it s fine," +
		"that s ok,it s ok,that works,ja,vale,adelante,sim,可 以"
	anyYes = firmYes + "," + softYes
	// A plainNo is one if nothing follows it but a request. "No idea" is none.
	plainNo List = "no,n,nope,nah,no way,never,do not,do not do it,do nothing,deny,denied,deny it,reject,rejected," +
		"decline,declined,refuse,cancel,abort,stop,not allowed,absolutely not,definitely not,certainly not," +
		"of course not,better not,rather not,i d rather not,nein,non,não,нет,い い え,不 要,不 行"
	firmNo List = "no new,no more,not now,not yet"
	// riderOpenings start what goes with a yes, and caveats make it hang on something.
	riderOpenings List = "but,and,then,also,just,only,keep"
	caveats       List = "if,unless,once,provided,instead"
	// refusableActs are verbs that are in no table of acts, but that a permission is often about.
	refusableActs List = "do,allow,push,commit,merge,deploy,release,publish,send,proceed,continue,go,execute"
	// givingLeave turns an opening "no" into something else, as in "no, you can run it".
	givingLeave List = "you can,you may,go ahead,feel free,is fine,is ok,is okay"
	// puttingOff takes a yes back.
	puttingOff List = "later,wait,hold on,hold off,not now,not yet,not today,not this time,instead,yourself,myself," +
		"never mind,maybe,not sure,skip it,leave it,forget it,without it"
	declining  List = "skip,drop,forget,scrap,ignore,bad,wrong,risky,worse,explain,compare"
	courtesies List = "please,thanks,thank you,sorry,oh,well,hmm,actually,recommended,to me,by me," +
		"bitte,danke,por favor"
	answerJoints   List = "but,and,then,just,now"
	asidesOfAnswer      = courtesies + "," + answerJoints
	// okWords are the soft yeses that a request may follow at once.
	okWords List = "ok,okay,sure,fine,alright"

	yesSigns Marks = "👍|✅"
	noSigns  Marks = "👎|❌"
)

// How a prompt follows on.
const (
	choices       List = "option,first,second,third,latter,former,both,plan,suggestion,approach,1,2,3"
	continuations List = "also,and,now,then,no,still,great,thanks,good,nice,perfect,but,actually,wait,yes,yep,yeah," +
		"ok,okay,sure,proceed,continue,sounds,go ahead,go on,go for,go with,sí,sì,vale,sim,oui,ja,да"
	movingOn      List = "now,next"
	references    List = "it,that,this,those,these,them,same,again,rest,too"
	planningWords List = "would,could,should,shall,will,plan,propose,suggest,recommend,option,next,step,approach"

	offerMarks Marks = "?|？|i'd |i'll |i can |we can |let me know"
)

// The verbs of each [Act]. Where two tables match, the longer phrase wins.
const (
	editVerbs List = "edit,touch,modify,change,alter,update,overwrite,write to,write in,write into,mess with," +
		"tamper with,make changes,make any changes,make edits,changes,edits,modifications"
	buildVerbs List = "fix,patch,repair,correct,adjust,tweak,bump,upgrade,downgrade,raise,lower,increase,decrease," +
		"reduce,extend,improve,speed,optimize,optimise,simplify,tidy,format,reformat,make,create,write,build," +
		"implement,apply,finish,set,put,insert,append,enable,configure,pin,cache,store,harden,regenerate,generate," +
		"rotate,dockerize,containerize,scaffold,bootstrap,init,initialize,connect,restore"
	adoptVerbs List = "use,add,install,import,require,introduce,adopt,integrate,call,bring in,pull in,set up,setup," +
		"go with,switch to,migrate to,pick,choose"
	removeVerbs List = "remove,delete,drop,prune,purge,strip,eliminate,get rid of,clean,cleanup,retire,deprecate," +
		"revert,undo,truncate,wipe,kill,cut,uninstall,rm,git rm,erase"
	reshapeVerbs List = "replace,swap,rename,move,merge,refactor,migrate,consolidate,extract,split,convert,rewrite," +
		"port,inline,combine,reorganize,restructure,switch,dedupe,deduplicate,unify,rework,fold"
	skipVerbs List = "skip,disable,xfail,quarantine,mute,comment out,turn off,switch off"
	lookVerbs List = "read,look,see,check,review,inspect,explain,describe,compare,consult,follow,copy,run,keep,leave," +
		"preserve,protect,respect,spare,ignore,forget,mind,note,consider,investigate,tell"

	// addingVerbs put something "to" or "into" a place. With others, "to" brings in a value or a purpose.
	addingVerbs List = "add,append,insert,put,move,write,apply,make"
	movingVerbs List = "move,rename"
)

// Requests.
const (
	// leadIns may come before the verb of a request.
	leadIns List = "please,kindly,now,also,and,then,just,only,first,next,finally,so,ok,okay,yes,actually,simply," +
		"let s,lets,let us,can you,could you,would you,will you,can we,could we,you can,you may,you should,you must," +
		"you need to,you have to,we need to,we should,we must,we have to,need to,i need you to,i want you to," +
		"i d like you to,i would like you to,i want to,i d like to,i need to,we want to,help me,go ahead and," +
		"feel free to,try to,remember to,be sure to,make sure to,make sure you,make sure that,make sure," +
		"do not forget to,do not hesitate to,it s fine to,it s ok to,it is fine to,it is ok to,from now on," +
		"always,npm,pnpm,yarn,pip,cargo," +
		"shall we," + offers
	offers List = "i will,i ll,i would,i d,i can,i could,i plan to,i propose to,i propose,i suggest,i recommend," +
		"we will,we ll,we would,shall i,should i,may i,can i,want me to,do you want me to,would you like me to," +
		"is it ok to,is it okay to,is it fine to"
	// askingPolitely makes a question a request.
	askingPolitely List = "you,we,please"
	suggesting     List = "propose,suggest,recommend"
	// notForTheAgent puts an act on somebody else, off to another time, or on a condition.
	notForTheAgent List = "myself,ourselves,later,tomorrow,someday,aside,only if,only when,only after,after asking," +
		"if i,when i,and i,and you"
	// reporting puts what follows in the mouth, or the hands, of somebody else.
	reporting      List = "says,said,wrote,writes,will"
	noneAtAll      List = "no,nothing,neither,none,zero"
	objectOpenings List = "the,a,an,it,them,this,these,our,my,each,every,all"
	pronouns       List = "it,them,that,this,those"
	auxiliaries    List = "is,are,was,were,has,have,must,should,will,can,stays,remains,does"
	copulas        List = "is,are,s,be,remains,stays,strictly,completely,now,still,also"
	whyIs          List = "why is,why are,why does,why do"
	questionWords  List = "why,what,how,whether,if,when,which,who,where"
	// objectFillers stand round the name of an object, and name nothing.
	objectFillers List = "the,a,an,any,our,my,your,these,following,all,anything,everything,existing,whole,entire,up," +
		"file,files,folder,folders,directory,dir,please,part,config,new,both,either,at all,ever,yet,too,again"
	folderNouns List = "folder,folders,directory,dir"
	placeWords  List = "in,inside,within,under"
	listJoints  List = "and,or,nor"
	// asides end the part of a request that says what to change. What follows is a reason, a model or an exception.
	asides List = "that,which,who,where,when,whenever,while,if,unless,until,since,so,as,like,per,according,based," +
		"than,match,matches,matching,mirror,same,one,ones,see,seen,shown,found,given,written,failing,using,except," +
		"excluding,besides,outside,after,before,what,how,why,nothing,use,uses"
	// outputNouns are what a file gives off. To fix those is not to change it.
	outputNouns   List = "log,logs,output,failure,failures,error,errors,run,runs,badge,warnings"
	bareFileNames List = "makefile,dockerfile,gemfile,jenkinsfile,procfile"
	narrowing     List = "just,only,then"
	alternatives  List = "or,nor"

	wishing     List = "should,must,needs to,need to,has to,have to,ought to,needs"
	wishFillers List = "also,now,always,only,be,get"
	staying     List = "remain,stay,keep,left,kept,still,continue,pass,fine,ok,green,not,never,no,already"
	// unwantedHeadings stand over things that are not to be done.
	unwantedHeadings List = "out of scope,non-goals,non goals,rejected,alternatives,ruled out,forbidden,off limits," +
		"later,future,avoid,follow-up,follow-ups"
)

// Prohibitions.
const (
	// forbidding and refraining come before what is not to be done. Only the first can open a clause or an answer.
	forbidding List = "do not,never,must not,should not,shall not,you may not,you can not,let s not," +
		"under no circumstances"
	refraining List = "avoid,without,refrain from,no new,no more,no extra,no need to,make no,not allowed to,not to," +
		"must never,should never,may not be,can not be,is not to,are not to"
	// promisingNot forbids only an edit: "I won't touch a.go", but not "it won't start".
	promisingNot List = "will not,did not"
	obliging     List = "must,should,shall"
	banFillers   List = "ever,even,directly,manually,try to,to,be,you"
	// figuresOfSpeech follow a negation, and forbid nothing.
	figuresOfSpeech List = "mind,worry,worries,problem,know,forget,think,bother,stop,understand,care,see,hesitate," +
		"apologise,apologize,ask,give up,idea,only,sure"
	keepingAway List = "stay out of,keep out of,stay away from,keep away from,steer clear of,hands off,stay off," +
		"keep off,keep your hands off,no changes to,no changes in,no edits to,change nothing in"
	passingOver List = "instead of,rather than,and not"
	contrasting List = "not,never"
	exceptions  List = "except,except for,excluding,apart from,other than"
	// What is leaving, or mustStay, in a state that is unchanged is protected. So is what is offLimits.
	leaving  List = "leave,left,leaving,keep,keeping"
	mustStay List = "must remain,must stay,should remain,should stay,has to stay,has to remain,needs to stay," +
		"needs to remain,is to remain,must be left,should be left,must be kept,should be kept,can stay"
	unchanged List = "alone,untouched,unchanged,unmodified,intact,as is,as-is,as it is,as they are,the way it is"
	offLimits List = "off limits,off-limits,out of bounds"
	// banEnds end the object of a prohibition.
	banEnds List = "unless,without,except,instead,how,what,that,which,when,if,until,while,since,so,else,other than," +
		"apart from,outside,besides,beyond,for now"
	wholeFiles  List = "anything,files,file"
	wholeThings List = "anything,everything,any"
	everything  List = "anything,any,file,files,code,changes,yet,for now,at all,please"
	sparing     List = "other,else,further,except,besides,beyond,apart"

	noLongerWanted List = "do not need,do not use,no longer need,no longer use,no longer used,no longer needed," +
		"not used,not needed,never used,never needed"
	advising    List = "not use,need to"
	anyMore     List = "anymore,any more"
	takingVerbs List = "take,rip,throw"
	awayWords   List = "out,away"
)
