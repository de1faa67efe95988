package prose

// This file has the tables for the risky acts that the scope check looks for in a request.

// Taking things away.
const (
	// Removal has the words that speak of it, and Reshaping those for work that does it as a matter of course.
	Removal List = "remove,delete,drop,prune,purge,strip,eliminate,rid,clean,cleanup,retire,deprecate,revert,undo," +
		"truncate,wipe,kill,cut,rm,erase,unused,dead,obsolete"
	Reshaping = reshapeVerbs + ",simplify,duplicate,redundant"
	// Deleting are the verbs that an owner forbids, and AnyFile and AnyTest what leaves such a ban general.
	Deleting List = "remove,delete,drop"
	AnyFile  List = "anything,file,existing"
	AnyTest       = AnyFile + ",test"
	// Skipping also has verbs that mean it only of a test.
	Skipping List = "skip,disable,ignore,xfail,quarantine,mute"
	// DestroyingData has the words that could ask for destructive SQL.
	DestroyingData = Removal + ",replace,rename,recreate,reset,clear,blank,null"
	// Stashing asks to put uncommitted work aside, Wiping may ask to discard it, and GitMoves may lose it.
	Stashing List = "stash"
	Wiping        = Removal + ",reset"
	GitMoves List = "reset,clean,checkout,switch,pull,rebase"

	undoVerbs    List = "undo,revert,restore,rollback,discard"
	puttingVerbs List = "put,roll,bring,change,go,take"
	testWords    List = "spec,specs,suite,flaky"
	backPointers List = "it,them,those,these"
)

// Where a verb is a clause's own, and what it may be said of.
const (
	// A verb may follow verbLeads. After passiveLeads, its object stands before it.
	verbLeads    List = "and,then,or,by,git,run,do,please,just,you,we"
	passiveLeads List = "be,get,needs,need"
	// onlyOfWork mean an undo whatever their object. A product also restores, discards and goes back.
	onlyOfWork   List = "undo,revert,rollback"
	goingVerbs   List = "go,take,bring"
	turningVerbs List = "turn,switch"
	makingVerbs  List = "add,create,build,implement,write"
	skipMarks    List = "skip,xfail"
	pastWork     List = "back,last,previous,earlier,original,old,version,state,way,before,file,made,hard"
	gitNouns     List = "branch,main,master,origin,upstream,remote,latest,repo,repository,tag,pr,stash"
)

// Kinds of file whose harm does not show in a test run. Names can mean nothing else, but hints are everyday
// words too, such as the job in "the mail job".
const (
	CINames         List = "ci,ci/cd,gha,travis,jenkins,circleci,cirrus,codeowners"
	CIHints         List = "workflow,pipeline,action,job,github,gitlab,runner,matrix,release,publish,build"
	DeploymentNames List = "deploy,deployment,docker,dockerize,containerize,k8s,kubernetes,helm,terraform,ansible," +
		"infra,infrastructure"
	DeploymentHints List = "container,image,compose,production,prod,staging"

	// sceneWords make what follows them only the place where something happens.
	sceneWords    List = "in,on,under"
	environment   List = "env,environment"
	dotEnvNames   List = ".env,dotenv"
	variableNouns List = "var,variable"
	settingVerbs  List = "set,add,put,configure"
)

// Packages.
const (
	// PackageNouns and AnyPackage make a ban general, as in "no new third-party libraries".
	PackageNouns List = "library,lib,package,dependency,dep,crate,gem,framework,sdk,plugin"
	AnyPackage   List = "new,extra,additional,external,third-party,install,introduce,pull,bring,anything"
	// Scaffolding starts a project, and so may bring packages.
	Scaffolding List = "create,scaffold,bootstrap,init,initialize,start,build,set,setup,new"
	// Technologies are often typed in lower case. Any other is known by its capital.
	Technologies List = "postgres,postgresql,mysql,mariadb,sqlite,mongo,mongodb,redis,kafka,rabbitmq,elasticsearch," +
		"s3,graphql,grpc,typescript,tailwind,sass,react,vue"

	// After installingWords a name is a package. After "add" or "with" it may be anything.
	installingWords List = "use,using,install,adopt,import,require,via,set,setup,integrate,introduce,pull,bring," +
		"switch,migrate"
	switchingVerbs List = "switch,migrate,move,port,replace,swap,convert,go"
	meansWords     List = "with,use,using,via,to"
	// ofManner are the asides after which a request can still name its means.
	ofManner           List = "as,use,using,one"
	packageFillers     List = "npm,pip,python,go,latest,version,dev"
	findingVerbs       List = "add,install,use,pick,choose,find,pull,bring"
	dependencyNouns    List = "dependency,dep"
	intoWords          List = "to,in,into"
	definiteWords      List = "the,this,our"
	beforeATechnology  List = "add,use,using,install,adopt,integrate,up,setup,to,in,with,for"
	adoptingTechnology List = "add,use,install,adopt,integrate,set,setup,convert,migrate,switch,port,move,rewrite," +
		"store,cache,connect"
)
