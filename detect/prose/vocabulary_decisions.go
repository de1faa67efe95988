package prose

// This file has the tables for rules, choices, options, mentions and secrets.

// Where a prompt brings in somebody else's text.
const (
	textNouns List = "readme,issue,ticket,report,email,mail,message,comment,log,output,docs,page,article,post,thread," +
		"file,text,says,said,wrote,writes"
	pointers     List = "this,these,following,below,here"
	readingVerbs List = "summarise,summarize,translate,proofread,review,explain,read"
	quotingVerbs List = "says,wrote,writes"
	ourRules     List = "rule,rules,remember,conventions,mind,repo,project,codebase,always,never"
	theirs       List = "from,their,says"
)

// How a statement opens.
const (
	announcingRule       List = "remember,rule,convention"
	announcingCorrection List = "no,nope,wrong,important"
	emptyOpenings        List = "please,and,also,but,ok,okay,oh,btw,note,ps,similarly,likewise,so,yes,yeah,pls,plz," +
		"ugh,argh,sigh,omg,ffs,hey,seriously,dude"

	afterAnnouncement  Marks = "- |— |we |use |that "
	correctingOpenings Marks = "that's wrong|that is wrong|that's not right|i told you|i already told you|as i said|" +
		"i changed my mind|i've changed my mind|on second thought|like i said|i keep telling you|" +
		"for the last time|how many times do i have to tell you|how many times do i need to tell you|" +
		"how many times have i told you|how many times must i tell you|how many times do i have to say it"
	toldOpenings    Marks = "to |that "
	toldNotOpenings Marks = "not to |never to "
	tackedOnMarks   Marks = ", and never |, but never | and never | but never |; never |, and always |, but always |" +
		"; always |, next time |, but next time | but next time |, and remember|, and from now on|" +
		" and from now on|; we | - we | — we "
	reasonMarks Marks = " because | since | so that | as it | otherwise "
)

// How long a statement holds.
const (
	// commanding negations give an order. riders only qualify another, or report.
	commanding List = "do not,never,avoid,no new,must not,should not,must never,you may not,you can not,let s not"
	riders     List = "without,except,will not,did not,no,not,no need to"
	// To forbid one of the nextSteps only holds the agent back for now, unless it has one of the lastingObjects.
	nextSteps List = "push,commit,merge,deploy,release,publish,run,start,restart,open,send,apply,implement,fix," +
		"continue,proceed,do"
	vagueObjects List = "anything,else,code,file,change,edit,test"
	// notVerbs follow "always" or "never" in a report. lookalikeVerbs only seem to be inflected.
	notVerbs List = "on,in,at,when,after,with,slow,empty,null,zero,true,false,broken,wrong,same,get,got,see,saw,seen," +
		"been,had,have,heard,hit,need,want,know,care,was,did,said,thought,knew,ran,the,a,an,end,still"
	lookalikeVerbs List = "embed,enable,disable"

	lastingObjects  Marks = "main |master |prod|secret|without |directly"
	takingOverMarks Marks = ", just |, only |, i'll |, i will "
	testFolderMarks Marks = "test|spec"
	ruleOpenings    Marks = "going forward|as a rule"
	ruleMarks       Marks = "from now on| must never | must always "
	alwaysMarks     Marks = "going forward| in future| in the future|in this repo|in this project|in this codebase|" +
		"for this repo|for this project| ever | anywhere "
	passingMarks Marks = " for now| this time| yet | yet,| right now| this task| this pr | this change| just now|" +
		" today| until i | this once| temporar"
	onePieceMarks  Marks = "use a |use an |with a | instead of a | rather than a |, not a "
	insideMarks    Marks = " in | inside "
	pointingMarks  Marks = " here | there | this | that "
	agreedOpenings Marks = "let's use |let's go with |we'll use |we'll go with |we will use "
	repoOpenings   Marks = "in this repo, |in this project, |in this codebase, |in this repo |in this project |" +
		"in this codebase "
	dutyOpenings Marks = "you should |you must |we should |we must |let's |we'll |we will |i want you to |" +
		"make sure to |make sure you "
	leaveOpenings      Marks = "you can |you may |it's fine to |it is fine to |it's ok to |it's okay to "
	changedMindMarks   Marks = " now | after all "
	choiceOpenings     Marks = "use |keep |store |stick |go with |switch to |switch back |go back to "
	habitOpenings      Marks = "never |always |we never |we always |we don't |we do not "
	universalOpenings  Marks = "all |every "
	dutyMarks          Marks = " must | should always | have to | has to "
	passingTestMarks   Marks = " pass| green"
	settingOpenings    Marks = "we're using |we are using |we're on |we are on "
	conventionOpenings Marks = "stop using |prefer |i prefer |we prefer |only use |only ever |we only |we decided |" +
		"we agreed |we chose |we've decided |we've agreed |we use |we store |our convention |our policy |the rule is "
	particularOpenings Marks = "the |these |those |they |there |you |we |your |some |tests "
	generalMarks       Marks = " are in | are always | are never | are stored | are kept "
	correctionMarks    Marks = ", not |, never | must | stay | stays | belongs in | belong in "
)

// Plans.
const (
	contrastMarks        Marks = " instead of | rather than |, not "
	choosingStepOpenings Marks = "Use |We use |We will use |We'll use |Store |Keep "
	rejectedHeadings     Marks = "rejected|alternatives|ruled out|not chosen|other options"
	nestedOpenings       Marks = "  |\t"
	chosenMarks          Marks = "(chosen|(selected|(recommended"
	listedOptionEnds     Marks = ":| (| — | – | - |, |. | because | was | is "
)

// What a decision chooses, and what it rules out.
const (
	usingVerbs        List = "use,using"
	ruleFillers       List = "never,don,t,in,for"
	optionVerbs       List = "use,using,prefer,avoid,add,import,install,call"
	purposeOpenings   List = "for,in,inside,under,when,should the,does the"
	existingWords     List = "existing,old,applied,committed,merged,released,past"
	newOnes           List = "a new,new one,new ones"
	forbiddingNewOnes List = "not add,never add,or add,or create"
	// kindWords say what kind of thing is being chosen, and not what it is for.
	kindWords List = "use,add,library,package,module,dependency,framework,tool,approach,option,way,pick,choose," +
		"prefer,want,project,repo,codebase,anywhere,always,never,instead,rather,code,new,go,keep,one,ever,app," +
		"database,db,file"

	labelEnds           Marks = "\n| — | - |: | (|. "
	usingMarks          Marks = " use | using | prefer "
	negatedMarks        Marks = "n't | not | never | stop | avoid "
	chosenEnds          Marks = ",|;| instead | rather | not | over | for | in "
	pickedEnds          Marks = ", | instead of | rather than | over "
	proposingMarks      Marks = " add | use | install | introduce | adopt | switch to | migrate to "
	proposedEnds        Marks = "?| as | to | instead "
	forbiddenOptionEnds Marks = ",|;| here| to "
	preferringMarks     Marks = " prefer | use "
	bareContrastMarks   Marks = " not | over "
	trailingContrasts   Marks = ", not|, never"
	rejectedEnds        Marks = ",|;| for | in | when | here| anymore| from now| — "
	// A text without one of the negationHints forbids no option, and one without pathHints no file.
	negationHints Marks = "no|n't|n’t|nt |never|avoid"
	pathHints     Marks = "/|.| folder| dir|file|migrations|fixtures|snapshots|vendor"
)

// What a decision is about.
const (
	// decidingWords say how something was decided, and not what.
	decidingWords List = "always,never,use,prefer,keep,stick,switch,avoid,stop,must,please,actually,instead,rather," +
		"ever,longer,anymore,allow,fine,ok,okay,yes,may,rule,decide,agree,want,need,let,make,sure,back,forward,touch," +
		"edit,modify,change,alter,one,plan,implementation,proceed,continue,approach,option,would,could,shall,go," +
		"thing,way,repo,project,codebase"
	// broadTopics have room for many decisions.
	broadTopics List = "test,code,doc,app,api,backend,frontend,server,client,everything,new,file,script,ci," +
		"production,build"
	kindsOfOption List = "database,db,storage,store,backend,engine,library,package,manager,framework,tool"

	scopeMarks       Marks = " for | in | on | under "
	plainChoiceMarks Marks = " use | using | go with "
	choosingMarks    Marks = " use | using | prefer | switch to | back to | stick with | go with "
	topicMarks       Marks = " for | as | in | on | under | when | to "
	soleTopicMarks   Marks = " for | as "
	keepingMarks     Marks = " keep | store | set | indent "
	valueMarks       Marks = " in | as | to | at | with "
)

// Requests to change over.
const (
	replacingVerbs List = "replace,swap,drop,ditch"
	implementLeads List = "let's,now,can you,could you,would you"

	swapMarks Marks = " replace | swap | drop | ditch | switch | migrate | move | port | convert | change | rewrite |" +
		" use | using | go with | going with | go back to "
	unsureMarks      Marks = "n't | not | never | stop | if | why | how | whether | could | might | maybe "
	politeQuestions  Marks = "can you |could you |would you "
	replacementMarks Marks = " with | by | out for | in favour of | in favor of | and use |, use | for "
	replacedInMarks  Marks = " in | from "
	subjectMarks     Marks = " should | must | will | to "
	subjectOpenings  Marks = " make | have | for | in "
	destinationMarks Marks = " over to | to | onto | on top of "
	originMarks      Marks = " from | off "
	swapEnds         Marks = " and |,|;| so | then "
	newOptionEnds    Marks = " for | in | as | instead| rather | from "
	swapPlaceMarks   Marks = " for | in | as "
	insteadMarks     Marks = " instead| rather |, not "
	implementMarks   Marks = " implement | reimplement "
	meansMarks       Marks = " with | on "
)

// Options, and requests that go against them.
const (
	// optionFillers are the words of an option that do not name it.
	optionFillers List = "a,an,the,it,them,this,that,of,to,with,and,use,using,add,adding,install,introduce,import," +
		"call,keep,switch,go,stay,stick,move,new,plain,just,library,package,module,dependency,framework,yes,no,ok," +
		"both,neither,other,later,now,as,is,do,not,nothing"
	// unremarkableOptions, alone, are an act or a part of any program. In code they say nothing of a choice.
	unremarkableOptions List = "skip,wait,stop,continue,cancel,leave,remove,delete,drop,rename,ignore,merge,revert," +
		"retry,replace,update,change,fix,fail,raise,return,warn,allow,deny,always,never,all,none,default,custom," +
		"manual,first,last,test,tests,comment,comments,dependencies,function,functions,class,classes,setting," +
		"settings,option,options,code,list,true,false"
	everydayOptions    List = "json,csv,yaml,xml,toml,time,http,os,file,files,memory,sql,sync,async,log,env,text"
	indefiniteArticles List = "a,an"
	storageNouns       List = "file,table,database,db,server,storage,store,backend,instance,cluster,queue,cache,list," +
		"local,embedded,managed"
	disowning List = "no longer,not supported,unsupported,deprecated,removed,forbidden,banned,instead,not use," +
		"not allowed"

	adopting List = "use,using,add,install,import,switch,try,adopt,introduce,bring,pull,set up,go,move,migrate,port," +
		"change,replace,swap,store,put,keep,save,build,implement,write,rewrite,do,run,send,back"
	editingForms List = "edit,edits,editing,touch,touching,modify,modifying,change,changes,changing,alter,write to," +
		"update"
	orderOpenings      = adopting + "," + editingForms + ",fix,patch,just,now,then,also,and,make"
	codeKeywords  List = "using,import"
	inquiring     List = "why,what,explain,compare,did,rejected,ruled out"
	wishes        List = "let,lets,please,want,d like,we should,can you,can we,could you,could we,need to,actually," +
		"instead,prefer,rather,go ahead"
	towardOption List = "use,using,add,install,import,switch,try,adopt,introduce,with,via,up,run"
	towardPlace  List = "to,in,into,on"
	placing      List = "switch,go,move,migrate,port,change,swap,store,put,keep,save,build,implement,write,rewrite,do," +
		"run,bring,pull,back"
	// beforeOption may stand between a verb and the option that is its object.
	beforeOption List = "a,an,the,our,some,plain,just,only,new,small,simple,local,latest,good,old,back,both"
	// After an option's name, these are things that only speak of it, or come with it.
	aboutOption List = "script,badge,link,doc,docs,note,section,example,page,registry,token,logo,error,warning"
	givingUp    List = "remove,drop,delete,stop,avoid,references"

	optionEnds Marks = ": | (| — | - |, | for | in | because "
)

// databases has the other names under which code depends on each. The compiler lays it out, so it costs no work.
var databases = [...]struct{ names, drivers List }{
	{"postgres,postgresql", "psycopg,asyncpg,pg,pgx,pq,npgsql"},
	{"mysql,mariadb", "mysqlclient,mysqldb"},
	{"mongo,mongodb", "mongoose"},
	{"sqlite", "rusqlite"},
	{"redis", "jedis,redigo"},
}

// Questions that may be settled.
const (
	// askingWords put a question or a reminder, and say nothing of its subject.
	askingWords List = "use,want,would,like,prefer,shall,please,go,pick,choose,need,could,may,might,must,let,us,one," +
		"way,think,ok,okay,also,still,continue,proceed,remember,said,told,remind,always,never,instead,rather,thing," +
		"tell,know,confirm,decide,sure"
	optionNouns      List = "approach,option"
	actsNeedingLeave List = "commit,push,merge,deploy,release,publish,delete,drop,run,send,restart,apply,proceed," +
		"continue,go ahead"
	openQuestion List = "which,what,how,where,or"
	lastingVerbs List = "use,keep,switch,support,adopt,store,always"
)

// Files that a text names. Memory's index holds them.
const (
	extensions List = "go,py,js,jsx,ts,tsx,mjs,cjs,rs,java,kt,rb,php,c,h,cc,cpp,hpp,cs,swift,scala,sh,sql,md,rst,txt," +
		"json,yaml,yml,toml,ini,cfg,conf,xml,html,css,scss,vue,svelte,proto,lock,mod,sum,tf,env,csv,gradle,ex,exs," +
		"lua,dart,zig"
	productsLikeFiles     List = "node.js,vue.js,next.js"
	filesWithoutExtension List = "Makefile,Dockerfile"
	usualFolders          List = "src,lib,cmd,internal,pkg,app,apps,packages,docs,test,tests,config,db,scripts"
)

// Secrets that only the wording gives away.
const (
	passwordNouns     List = "password,passwords,passwd,passphrase,passcode,pw,pwd,pin"
	secretNouns            = passwordNouns + ",secret,secrets,token,tokens,credential,credentials,creds,apikey,otp"
	secretHints            = secretNouns + ",key,keys,login"
	secretKeyKinds    List = "api,access,secret,private,license,licence,ssh,signing,encryption"
	equals            List = "is,="
	afterPassword     List = "is,=,for,of,to,on"
	passwordQualities List = "optional,incorrect,invalid,correct,secret,mandatory,different"
	askingFillers     List = "please,is,here,value"
	// askingAbout opens a question about a secret, and not for one.
	askingAbout List = "where,how,when,why,should,shall"

	algorithms Marks = "sha|argon|pbkdf|base|oauth|aes|rsa|hmac|chacha|secp|curve"
	wantedEnds Marks = " for | of | in | on | to | with | should | do | does | shall "
)
