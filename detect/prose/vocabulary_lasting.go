package prose

// This file has the tables that tell what lasts from what holds for a moment.

// Whose words a prompt has.
const (
	// documentOpenings begin a template, a page or an expanded command, and nothing that is typed.
	documentOpenings Marks = "<|# |## |### |---|{"
	upwardArrows     Marks = "^|↑|⬆|👆"
	// A sentence that has one of the backReferences, one of the attributions and a source says whose the text was.
	backReferences List = "that,this,those,these,above,it"
	attributions   List = "is from,s from,was from,are from,came from,comes from,copied from,pasted from,taken from," +
		"according to,is what,s what,found,read,saw,got"
	sources List = "blog,post,article,readme,docs,guide,thread,tweet,forum,book,review,reviewer,comment,issue,ticket," +
		"email,colleague,teammate,chatgpt,online,somewhere,says,said,wrote,told"
	// askingOpinion puts what came before it up for discussion.
	askingOpinion List = "you think,thoughts,you agree,true,good idea,good advice,make sense,makes sense,should we," +
		"should i,still apply,or not"
	verdicts List = "right,correct,wrong,accurate,wise,sensible,good,bad,best"
)

// Rules.
const (
	// fromNowOn says in so many words that what follows, or what it ends, is for later work too.
	fromNowOn List = "from now on,from here on,going forward,moving forward,next time,the next time,for next time," +
		"in future,in the future,for the future,for future reference,in future sessions,as a rule,as a general rule"
	neverMore  List = "never,do not ever"
	everyTime  List = "whenever you,every time you,each time you,any time you,anytime you"
	inThisRepo List = "in this repo,in this repository,in this project,in this codebase," +
		"for this repo,for this project"
	whenOpenings List = "when,whenever,before,after,if,for,in"
	habitWords   List = "always,never,prefer"
	// orderLeads may come before the verb of an order.
	orderLeads List = "please,just,also,you should,you must,you need to,you have to,i want you to,i d like you to," +
		"can you,could you,make sure to,make sure you,make sure,be sure to,remember to,try to,do not,never,always,only"
	// notOrders open a report or a wish where an order has its verb.
	notOrders List = functionWords + ",i,maybe,perhaps,probably,something,nothing,everything,users,user,people"
	// notHabits follow "we" in a wish, a plan or a report.
	notHabits List = "can,could,might,may,will,ll,would,d,need,want,have,had,are,re,were,care,know,think,see,get,got," +
		"seem,did,just,now,currently,already,still"
	ourWays         List = "our convention,our policy,the rule is"
	conventionVerbs List = "use,keep,store,prefer,decided,agreed,chose,support,allow,write,name,mock,squash,commit," +
		"push,deploy,edit,touch"
	everyCase     List  = "all,every,always,never"
	generalStates Marks = " are in | are stored | are kept | stay in | belong in "
	weFillers     List  = "do not,never,always,only,should,must"
	// With these, a statement is said of something in the conversation.
	thingsAtHand List = "this,these,those,here,above,below,the other,first option,second option,option a,option b," +
		"option 1,option 2,option 3"
	backPointing List = "it,that,them,there"
	whichOne     List = "other,same,old,new,first,second,last,latest,existing"
	// reasonSubjects open a remark on the order before it.
	reasonSubjects List = "we,i,it,they,that is,that s,this is,this repo,this project,nobody"
	// frozen is said of a path that is not to be changed. A text without one of the frozenHints has none of them.
	frozen      List  = "frozen,read-only,read only,readonly,immutable"
	frozenHints Marks = "frozen|only|immutable"
	// ownFolders are kinds of file that a project keeps in a folder of that name.
	ownFolders List = "migrations,fixtures,snapshots,vendor"
	// handingBack opens an order to leave something to the owner.
	handingBack List = "ask,let me,tell me,check with"
	wavering    List = "maybe,perhaps,probably,i think,i guess,i wonder,not sure,might,hmm,tbh"
)

// Answers.
const (
	// courseOfWork are words for how a task goes on, and not for what is built.
	courseOfWork = timeOfWork + ",plan,plans,phases,steps,wave,stage,milestone,scope,task,pr,prs," +
		"commit,commits,push,merge,rebase,branch,release,proceed,continue,ready,start," +
		"review,fix,fixes,issue,issues,finding,findings,comment,comments,run,investigate,debug,reproduce,verify," +
		"pull request,follow up,follow-up,v1"
	// timeOfWork are those of them that tie even a choice of means to one piece of work.
	timeOfWork List = "phase,step,spike,next,now,first,later,today,mean,temporary,this change,this work," +
		"this session,this one"
	// kindsOfMeans are what a project settles on once, and then builds with.
	kindsOfMeans List = "database,db,storage,store,backend,engine,library,libraries,lib,package manager,framework," +
		"tool,stack,language,runtime,compiler,bundler,linter,formatter,runner,orm,driver,sdk,provider,queue,broker," +
		"protocol,format,algorithm,mechanism,auth,authentication,license,licence,convention,naming,architecture," +
		"hosting,platform,distribution,indentation,encoding,timezone"
	// settlingVerbs ask how something is to be for good.
	settlingVerbs List = "store,stored,persist,persisted,structured,organised,organized,formatted,encoded," +
		"represented,versioned,distributed,named,called,call"
	choosingQuestions List = "which,what"
	// noChoice opens an answer that takes no side.
	noChoice List = "both,all,everything,either,any,neither,none,nothing,hybrid,mix,other,skip,defer,cancel,wait," +
		"whatever,whichever,you,your,up to you,i,let me,not sure,do not know,no idea,no preference,hmm,help,explain," +
		"what,why,how,keep as is,leave"
	takingUpVerbs List = "use,add,install,adopt,introduce,switch to,migrate to"
	// notMeans are added to a piece of work, and are nothing to build with.
	notMeans List = "test,tests,docs,documentation,comments,logging,logs,types,more,one,some,both,changes"
)

// tools are names that people type in lower case. A rarer one is known by its capital, or by the question.
const tools = Technologies + "," +
	"npm,pnpm,yarn,bun,deno,node,npx,pip,uv,poetry,pipenv,conda,cargo,maven,gradle,cmake,bazel,nix,brew,homebrew," +
	"docker,podman,kubernetes,helm,terraform,pulumi,nginx,caddy,vercel,netlify,cloudflare,aws,gcp,azure,supabase," +
	"firebase,dynamodb,duckdb,clickhouse,cassandra,memcached,nats,sqs,celery,prisma,drizzle,sequelize,typeorm," +
	"sqlalchemy,gorm,sqlc,jest,vitest,mocha,playwright,cypress,selenium,pytest,unittest,testify,eslint,biome," +
	"prettier,ruff,flake8,pylint,mypy,pyright,webpack,vite,esbuild,rollup,babel,svelte,angular,preact,jquery,htmx," +
	"redux,zustand,nextjs,nuxt,astro,fastify,hono,django,flask,fastapi,rails,laravel,electron,tauri,flutter," +
	"lodash,axios,dayjs,date-fns,luxon,zod,httpx,aiohttp,pydantic,pandas,polars,numpy,pytorch,tensorflow,tokio," +
	"serde,cobra,logrus,slog,protobuf,javascript,python,rust,golang,kotlin,java,ruby,php,bash,zsh,tabs,spaces"
