package prose

// The words of a project's file of instructions.
const (
	// ruleConditions make a rule hold only at times, or make it no duty.
	ruleConditions List = "if,when,whenever,unless,except,optional,optionally,consider,ideally,may,can,could," +
		"recommended,as needed,where possible,relevant,affected,touching,example,e g,changes to,that touch," +
		"that touches,required for,only for"
	// pathConditions lack "unless" and "without": those ask for the owner's leave, which lifts any rule.
	pathConditions List = "if,when,while,during,except,until,after,only"
	// doneByItself shows that a sentence tells what a machine does.
	doneByItself List = "hook,hooks,automatically,husky,lefthook"
	notRequired  List = "do not run,never run,no need,not need,not required,not necessary,not have to"

	// warningTitles and crosses stand over, or before, what is not to be done.
	warningTitles List = "not,nots,never,dont,donts,don ts,avoid,forbidden,prohibited,banned,bad,wrong,incorrect," +
		"mistake,mistakes,anti pattern,anti patterns,antipatterns,deprecated,outdated,rejected"
	crosses Marks = "❌|✗|✘|🚫|⛔|👎|:x:"
	// purposes narrow a ban to edits with some aim, and groundsOfBan only say why there is one.
	purposes     List = "to,just to,merely to,simply to,in order to,so that,for,as a"
	groundsOfBan List = "to avoid,to prevent,to keep,for any"

	gateOpenings List = "before,prior to,ahead of,pre"
	gateFillers  List = "a,an,any,each,every,the,your,you,we,git,code,changes,work,new,and,or,make,making,create," +
		"creating,open,opening,submit,submitting,raising,sending"
	commitWords      List = "commit,commits,committing"
	pushWords        List = "push,pushes,pushing"
	pullRequestWords List = "pr,prs,pull request,pull requests"

	runVerbs        List = "run,running"
	bareCommandEnds List = "before,prior,first,to,locally"

	waiving    List = "skip,skipping,without,do not run,no need to run,no need for,do not bother,never mind,ignore"
	checkNouns List = "test,lint,linter,check,typecheck,build,format,ci,verify,rule"

	formerly       List = "used to,previously,formerly"
	managerVerbs   List = "use,uses,using,prefer"
	managerFillers List = "the,only,always,is,strictly,exclusively"
	managerLabels  List = "package manager,package management,dependency management,managed with,managed by"
	// afterManager follows a manager that is chosen. Any other word is likely to be the rest of a command.
	afterManager List = "not,never,no,do not,instead,rather,over,only,exclusively,always,everywhere,here,for,in,as," +
		"workspace,workspaces,to manage,to install"
	managerRoles List = "only,not,is the package manager,is our package manager,as the package manager," +
		"as package manager,for package management,for dependency management"
	wholeProject List = inThisRepo + ",this,all,everything,package,packages,dependency,dependencies,installing," +
		"managing,python,javascript,js,node"

	readOnly     List = "is read only,are read only"
	editingVerbs List = "edit,modify,change,touch,alter,hand-edit,write,update"
	unnamedFiles List = "it,them,this,these,those,the,following,file,files,folder,folders,paths,directly,manually," +
		"by hand,generated"
)
