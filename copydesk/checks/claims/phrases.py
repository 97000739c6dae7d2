"""Vocabulary: superlatives and absolute claims. Spellings on one line support each other."""

_PLACE = r"(?:world|planet|country|nation|industry|market|city|uk|america|europe|britain|china)"
# What a boast is measured against.
_FIELD = (
    r"(?:on the market|in (?:its class|town|the world)|(?:you|money) can buy|out there|of any"
    r"|ever)\b"
)
# A possessive such as "Ohio's", and no contraction.
_OWNER = (
    r"(?:(?<!\bit)(?<!\bhe)(?<!\blet)(?<![tw]hat)(?<!here)(?<!\bwho)(?<!day)(?<!one)'s|(?<=s)') "
)
_COMPARATIVE = (
    r"(?:better|more (?!to |than)\w+|\w{2,9}ier|(?:cheap|fast|quick|low|light|strong|fresh|saf"
    r"|warm|hott|soft|smooth|quiet|tough|fin|simpl|clean|green|bigg|smart)er)\b"
)
_FREE_OF = r"\b{0}s?[ -]free|\b(?:no|zero|without|free (?:of|from)) (?:\w+ )?{0}"

# The first pattern to match a stretch of text takes it, so the narrow ones come first.
ABSOLUTES = {
    "best-selling": (
        r"\b(?:best|top)[ -]?sell(?:ing|ers?)|\bmost[ -](?:popular|loved|ordered)",
        r"销量(?:第一|冠军|王|最[高好])|销冠|最畅销|最受欢迎|卖得最好|最热[卖销门]",
    ),
    "number one": (
        r"(?<!\w)#1\b|\bno\. ?1\b|\bnumber[ -](?:one|1)\b|\branked (?:first|top)",
        r"(?:排名|位[居列]|稳居|全[网国球]|行业|品类|榜|口碑)\w{0,4}第一|第一(?=名|品牌"
        r"|的|梯队|[^\w:，、,]|$)"
        r"|top ?1(?!\d)|no\.?1(?!\d)|榜首",
    ),
    "first": (
        rf"\b{_PLACE}(?:'s |-| )(?:very )?first|\bfirst and only"
        r"|(?<!your )(?<!\ba )(?<!every )(?<!their )(?<!\bour )(?<!\bmy )(?<!this )"
        rf"\b(?!baby|year|season|week|month|spring|summer|autumn|winter)\w{{2,20}}{_OWNER}first\b"
        r"(?! (?:birthday|day|week|month|year|time|step|visit|lesson|class|order|come))"
        r"|(?<!our )\bfirst[ -](?:ever|of[ -]its[ -]kind)"
        r"|(?<!from )\bthe first (?!and |or |of |is |\d|ten |\w+ty |\w+ hundred)"
        r"(?!\w+ (?:days|weeks|months|people))(?:[\w-]+ ){1,3}"
        r"(?:to (?!sign|book|order|reg|comm|reply|arr)|that "
        r"|in (?!y?our|line|an? )|made |built |designed |with )",
        r"首创|首[款个家](?!新)|(?<![的们])第一[款家]|独创|史无前例",
    ),
    "only": (
        rf"\b(?:the |\w{{2,20}}{_OWNER})only (?!an? |just|\d|thing|question|way|problem"
        r"|catch|hard|rule|one|part|reason|dec|choice|down|limit|regret|time|diff)\w+"
        r"|\bno other \w+|\b(?:nobody|no one|nowhere) else "
        r"(?!is |will |can see|to |needs|knows|you|i |we)",
        r"唯一(?!的?(?:缺点|问题|烦恼|要做|需要))|独家|绝无仅有",
    ),
    "leading": (
        rf"\b(?:{_PLACE}[ -]|\w{{2,20}}{_OWNER}|the |a )leading\b"
        r"|\b(?:market|industry) leader|\bworld-class"
        r"|\bbest[ -]in[ -]class|\bun(?:beat(?:able|en)|matched|rivall?ed|paralleled)"
        r"|\bun(?:equall?ed|surpassed)"
        r"|second to none"
        r"|\bno(?:thing|body| one| other \w+)(?: else)? (?:beats (?:it|our|us)|comes close)"
        r"|\b(?:unlike|beats|out[a-z]{3,9}s) (?:any|every"
        r"|all)(?:thing)? (?:other|else)"
        r"|\boutperform\w*|\bcan(?:'t|not) be (?:beat|match)\w*"
        r"|\b(?:there(?:'s| is) no|there isn't an?|\w+(?:n't| not| never|pressed to) find(?: an?)?"
        r"|(?:nobody|no one|nowhere|(?<![\w,] )no (?!more|need|matter|\w+ing)\w+ (?:in|on))"
        rf"(?: [\w-]+){{1,4}}) {_COMPARATIVE}"
        r"(?! (?:time|way|day|feeling|excuse|reason))"
        r"|\bthe leader in|\bgold standard|\brecord-breaking"
        r"|\b(?:\w+er|more|less)(?: [\w-]+){0,4} than (?:any(?:one|where|body)?|all|every)\b",
        r"领先|首屈一指|没有之一|王者|领导品牌|顶级|顶尖|天花板|无敌|无与伦比|国家级|世界级|吊打"
        r"|秒杀所有"
        r"|(?:找不到|没有)(?:比\w{1,6})?更|无人能[及比]|都比不[上过了]|独一无二的?(?=[配技工专])",
    ),
    "top": (
        rf"(?<!your )\b\w{{2,20}}{_OWNER}(?:top|favou?rite)\b|\bpremier\b(?! league)",
        r"首选品牌",
    ),
    "sold out": (
        r"\bsold out|\bsell(?:s|ing) (?:out|fast)|\bwent viral",
        r"售罄|卖爆|卖断货|断货王",
    ),
    "error-free": (r"\b(?:error|bug)-free|\b(?:zero|no) errors|\balways accurate", r"[零0]差错"),
    "top-rated": (r"\b(?:top|highest|best)[ -](?:rated|reviewed)", r"评分最高|零差评|0差评"),
    "cheapest": (
        r"\bcheapest|\b(?:lowest|best) (?:price|rate|fee)s?|\bmost affordable",
        r"最低价|最便宜|(?:全网|史上|价格)最低|最划算|史低",
    ),
    "gold": (r"\b(?:won|wins|took|takes|scooped) (?:\w+ )?gold|\bgold[ -](?:medal|award)", r"金奖"),
    "award": (
        r"\b(?!game|match|race)\w{3,12}-(?:winning|nominated|starred)|\b(?:award|prize)[ -]winn\w+"
        r"|\bwon (?:\S+ ){0,6}(?:award|prize|medal|gold)|\bwinner of"
        r"|\beditor'?s'? (?:choice|pick)|\bawarded|\bawards? winner"
        r"|\bvoted\b(?=[^.!?]{0,30}(?:best|top|#1|no\.|number|most|est\b|favou?rite|of the year))",
        r"[荣斩]?获得?[^，。]{0,12}奖|[荣斩]获|[金银]奖",
    ),
    "lifetime": (
        r"(?<!of a )(?<!in a )(?<!-)\blifetime\b(?! of)(?: guarantee)?"
        r"|\b(?:guaranteed|covered|free|warranty) for(?: life|ever)\b",
        r"终[身生](?!难忘)",
    ),
    "warranty": (
        r"\bguaranteed?(?: \w+){0,2} (?:for\b|(?=\d))|"
        r"(?:(?<=year |onth )|(?<=ar's |ths' |ars' |ays' )|(?<=\ba ))guarantee\b",
        r"保固",
    ),
    "guarantee": (
        r"\bguarantee[ds]?\b|\brisk[ -]free|\b(?:no|zero) risk|\bmoney[ -]back(?! in| to)",
        r"保证(?!金)|保本|稳赚|[零无0]风险|包[过退治]|无效退款",
    ),
    "one to one": (
        r"\b(?:1|one)[ -]?(?:on|to|:)[ -]?(?:1|one) (?=coach|lesson|tu[ti]|mentor|class|train)",
        r"[一1][对v][一1]",
    ),
    "proven": (
        r"\b(?:clinically|scientifically|lab)[ -](?:proven|shown|validated)|\bproven to"
        r"|\b(?:studies|research|science) (?:shows?|proves?)|backed by science",
        r"(?:临床|科学|实验|研究)(?:验证|证明|证实|表明)",
    ),
    "tested": (
        r"\b(?:clinically|dermatologi\w+|lab)[ -]tested|tested by dermatologists",
        r"(?:临床|皮肤科|皮肤学)测试",
    ),
    "endorsed": (
        r"\b(?:doctor|dermatologist|dentist|vet|expert|nutritionist)s?[ -](?:recommend|approve)\w*"
        r"|\b(?:recommended|approved|endorsed) by|\bas (?:seen|featured) (?:on|in)",
        r"(?:医生|专家|皮肤科|明星|营养师)都?(?:推荐|同款|认可)",
    ),
    "FDA": (r"\bfda[ -](?:approved|cleared)", r"fda认证"),
    "certified": (r"\bcertifi(?:ed|cation)|\baccredited|\bcompliant", r"认证"),
    "patented": (r"\bpatented", r"专利"),
    "cure": (
        r"\bcures?\b(?! for)|\b(?:eliminates|erases|reverses) (?:\w+ )?(?:acne|wrinkles|pain"
        r"|ag\w+)",
        r"根治|根除|治愈(?=痘|敏|湿)|永不|永久|立竿见影|[零无0]副作用",
    ),
    "infallible": (
        r"\bnever (?:fails|leaks|breaks|crashes|goes down|fades)"
        r"|\bnever (?:once )?(?:been (?:hack|breach|recall)ed|had an? (?:breach|outage))"
        r"|\b(?:unbreakable|indestructible"
        r"|unhackable)|\b(?:zero|no) (?:downtime|side effects)"
        r"|\b(?:completely|totally) s(?:afe|ecure)",
        r"百分之?百(?!的?(?:投入|心动|用心|努力|热情|诚意|快乐))|绝对(?:安全|有效|不)|万无一失",
    ),
    "free delivery": (
        r"\bfree (?:[\w-]+ ){0,2}(?:shipping|delivery|postage)|\b(?:ship\w*|deliver\w*)"
        r"(?: is| for|:)? free|(?:shipping|delivery)(?:'s| is) on us",
        r"包邮|免(?:运|配送)费|免邮|免费配?送(?:货|到)|免费配送",
    ),
    "same day": (r"\bsame[ -]day\b", r"当[日天](?:送?达|发)"),
    "next day": (
        r"\bnext[ -]day (?:deliver|ship|dispatch)|\bovernight (?:deliv|ship)",
        r"[次隔]日达",
    ),
    "free returns": (r"\bfree (?:[\w-]+ ){0,2}returns|returns (?:are )?free", r"免费退"),
    "free trial": (
        r"\bfree (?:[\w-]+ )?(?:trial|pass)|\btry (?:\w+ ){1,2}free|\bfree for (?=\d)",
        r"免费试用",
    ),
    "two for one": (
        r"\bbuy one,? get one|\bbogo\b|\b(?:two|2)[ -]for[ -](?:one|1)\b",
        r"买[一1]送[一1]",
    ),
    "three for two": (
        r"\bbuy (?:two|2),? get (?:one|1)|\b(?:three|3)[ -]for[ -](?:two|2)\b",
        r"买[二两2]送[一1]",
    ),
    "sugar-free": (
        _FREE_OF.format("sugar") + r"|\b0 ?g (?:of )?sugar",
        r"(?:[无零0]|不含|不加)[蔗添加]{0,2}糖",
    ),
    "gluten-free": (_FREE_OF.format("gluten"), r"(?:无|不含)麸质"),
    "cruelty-free": (r"cruelty[ -]free|(?:not|never) tested on animals", r"零残忍|不做动物实验"),
    "vegan": (r"\bvegan\b|\bplant-based", r"纯素|纯植物"),
    "natural": (r"\ball-natural|\bchemical-free|\bnon-toxic", r"纯天然|[零无0]添加"),
    "hypoallergenic": (r"\bhypoallergenic", r"不致敏|[零0]刺激"),
    "reef-safe": (r"\breef[ -](?:safe|friendly)", r"珊瑚友好"),
    "carbon neutral": (
        r"\b(?:carbon|climate)[ -](?:neutral|negative)|\bnet[ -]zero",
        r"碳中和|零碳",
    ),
    "fastest": (r"\b(?:fastest|quickest)\b", r"最快(?![乐\d当次明一两二三四五六七八九十半只仅])"),
    "largest": (r"\b(?:largest|biggest)\b", r"最大(?![\d化程限声])"),
    "lightest": (r"\blightest\b", r"最轻(?!松)"),
    "best": (
        r"\b(?:best|finest|greatest)\b",
        r"最好(?:[用喝吃看穿]?的(?!时|自己|礼物|早晨|周末|生活|状态|一天|安排)|[用喝吃看穿]?(?!\w))|最[佳棒优]",
    ),
}
# The absolutes that rank a thing among others, and so hold only within some field.
RANKS = frozenset(
    {"best-selling", "number one", "first", "only", "leading", "top", "top-rated", "cheapest"}
)
# Anything else given away needs only some gift in the facts, since gifts go by many names.
ABSOLUTES["free gift"] = (
    r"(?<![\w-])(?<!feel )(?<!you're )(?<!break )(?<!hands )(?<!stress )(?:free|complimentary) "
    r"(?!(?:up|to|from|of|your|time|and|or|for|in|on|at|this|with|the|across|when|if|until|spirit"
    r"|hands?|range"
    r"|plan|tier|version|weekends?|evenings?|afternoons?)\b)[a-z]{3,20}"
    r"|\b(?:is|are|go|get in) (?:free|on us)\b(?! (?:of|from|to)\b)|\bfree of charge"
    r"|\bat no (?:extra )?(?:cost|charge)",
    r"免费|赠送|[加附]赠|(?:下单|就|还|即)送(?![给你他她到])",
)
# Plain statements in a source that back a boast, though they are no boast in a post.
IMPLIED = {
    "award": r"\bwon\b|medal|gold award|金奖",
    "free delivery": r"(?:deliver|shipping|postage)[^\n;]{0,20}[,(] ?free (?:over|above|on|for)",
    "free trial": r"free (?:[\w-]+ )?(?:tast|sampl|demo|class|lesson|session)|免费(?:体验|试)",
    "one to one": r"private (?:lesson|class|tu[ti]|coach|session)|1:1|私教",
    "warranty": r"warrant|guarantee|保修|质保",
    "free gift": r"(?<!-)\bfree\b|complimentary|no (?:extra )?(?:c|fee)|on us|[$£€]0"
    r"|[免赠送]|不收费|(?<!不)含[一\d]",
}
# Any other superlative is supported by the same word only.
SUPERLATIVE = (
    r"(?:(?<=the |our )|(?<='s |s' )|\b(?=[\w -]{4,45} " + _FIELD + r"))"
    r"(?:most[ -][a-z]{4,20}|[a-z]{2,15}est)\b",
    r"最(?![近后终初新多少好低高晚早迟长短爱怕想懂喜重关需适大快容常难头担让开幸不])\w"
    r"|最[高低长](?=[的品端级效，。!]|$)"
    r"|全网(?=[最第首独爆热疯])",
)
NOT_SUPERLATIVES = (
    r"(?:l?at|inter|r|t|gu|requ|for|harv|cont|w|n|hon|mod|ch|qu|sugg|inv|prot|cr|z|v|f|p|dig|near"
    r"|clos|slight|new|manif|midw|southw|northw|b)est"
)
MILD = r"(?:hard|busi|dark|messi|earli)est"
SCOPED = (
    rf"(?:{_OWNER}|(?=[\w -]{{4,45}} (?:{_FIELD}"
    r"|in (?!y?our|my|an? |life|the (?:morning|day|week)))))"
    r"(?<!what's the )(?<!your )\b(?P<word>most [a-z]{4,20}|[a-z]{1,15}est)\b(?! friend)"
)
# A clause that offers something, with "_" standing for its superlative.
PITCH = (
    r"\b(?:our|we|this|these|around|anywhere|available|yet|you'll|you've)\b"
    rf"|{_OWNER}_|_.* (?:{_FIELD}|(?:in|on|of|across) the (?!morning|day|week))"
    r"|^\W*(?:the )?_(?!.* (?:is|are|was)(?:n't)? (?!here|back|now|coming|on ))"
    r"|\b(?:meet|introducing|discover|experience|featuring|try|get|has|offers?"
    r"|simply|only|made \w+) the _"
    r"|^\W*(?!it's the _ (?:way|time))(?:\w+ ){0,2}\w+(?<!which)(?<!what)(?: is| are|'s|'re)"
    r" (?:\w+ ){0,2}the _"
)
PITCH_ZH = r"(?:是|我们|[本这全]|[市城区]|拥有|打造|提供|采用|选用)\w{0,8}$"
# A superlative that ranks no product: 最美的季节, 最深1.3米.
UNRANKED_ZH = (
    r"(?:你|谁|大家|哪|生活|人生|一天)\w{0,6}_|_\w?处|_的?\d"
    r"|_\w?的?(?:底气|支持|幸福|快乐|收获|挑战"
    r"|季节|时[光候刻节]|风景|礼物|方式|状态|部分|地方|答案|样子|日子|瞬间|陪伴"
    r"|回忆|问题|烦恼|鼓励|动力|心愿|敌人|老师|投资|肯定|认可|年纪|一[步件句刻]|那|就?是)"
)
# Everyday speech that only looks like a boast.
IDIOMS = (
    r"\b(?:your|their|his|her|its|my|at|do our|doing our|did our|try our|all the|personal|second"
    r"|works?|is"
    r"|tastes?|suits? you|like|love|know|fits?) (?:very )?best\b(?![ -](?:sell|in\b|price|rated))"
    r"|\b(?:the )?(?!cheapest)(?:\w+est|most \w+) (?:of (?:all|luck|both)|wishes"
    r"|regards|friends?"
    r"|parts?|bits?|practices?|before|served|enjoyed|with|for|when|paired|things?|days?|times?"
    r"|ideas?"
    r"|kind|moments?|self|life|mornings?|memories|conversations?|gifts?|plans|thanks?|challenges?"
    r"|(?:\w+ )?(?:advice|tips?)"
    r"|guess|bet|answer|compliments?|feedback|excuse|(?:choice|option|one) depends"
    r"|mistakes?|lessons?|questions?|problems?|fans?|tasks?|work|changes?|details|takeaway|worry"
    r"|news"
    r"|step|nights?|evenings?|weekends?|months?|season|version|company|adventures?|stories|feeling"
    r"|way (?:possible|to (?:enjoy|start|spend|end|celebrate|kick|unwind|relax|say|show|treat)))\b"
    # A proverb: "the best views deserve a climb".
    r"|(?:^|(?<=[.,!?] )|(?<=\n)|(?<=because ))the (?:\w+est|most \w+) \w+s "
    r"(?!(?:in|on|of|for|at|from|you|we|around|ever|money|are here|just)\b)(?=[a-z])"
    r"|\bthe (?:\w+est|most \w+) (?:\w+ ){0,2}(?P<thing>\w+) (?:is|are) "
    r"(?:the (?:ones?|kind|(?P=thing))|one)\b|才是最\w{1,2}的(?!\w)"
    r"|\byou(?:'re| are| lot are| all are) (?:simply |just )?the \w+est\b"
    r"|\b(?:our|the) (?:\w+est|most \w+) (?:customers?|community|supporters|volunteers|neighbou?rs"
    r"|regulars|members|readers|followers|critics?|helpers?|guests?|welcome|hello|congratulations)\b"
    r"|\b(?P<same>\w{3,20}) (?:is|are) the best (?P=same)\b"
    r"|latest and greatest|(?<!the )\bbest (?!rated|priced|reviewed|loved)\w{3,12}ed\b"
    r"|\bbest (?:to|(?:is )?yet)\b|\bbring(?:s|ing)? out the best"
    r"|\bdeserves? (?:only )?the (?:very )?best"
    r"|\b(?:even|makes? you) the (?:most \w+|\w+est)|最\w{1,5}(?:留|献|送)给"
    r"|\b(?!the |our |is |are |at |to |still |now |\w+ed )(?<!')[a-z]{3,12} number one(?=[.,!?])"
    r"|\byour (?:\w+est|most \w+|#1|number one)|\bthe most (?:of|out|from|important|common)\b"
    r"|\b(?:tip|reason|rule|step|myth|lesson|mistake|question) (?:#1|number one|no\. ?1)"
    r"|(?:#1|number one) (?:tip|reason|rule|mistake|question|priority|fan)"
    r"|(?:(?m:^)|(?<=[.!?] ))(?:#|no\. ?|number )(?:1|one)(?:[:)]|\.(?= ))"
    r"|\bbe (?:among )?the first|\b(?:what|which|where|who)(?:'s| is| was) the (?:most )?\w+"
    r"|\b(?:smiles|fun|good times|compliments) guaranteed"
    r"|你最\w|最\w{1,2}的(?:自己|朋友|闺蜜|事|人|时|一天|你|状态|样子)|(?:安全|健康|友谊|开心)第一"
)
# "Our best-seller" does not support "the world's best-seller".
WIDE = (
    rf"\b{_PLACE}(?:'s|-)|\b(?:in|on) (?:the )?(?:{_PLACE}|earth)"
    r"|worldwide|on the market|in its class|(?:you|money) can buy|at (?:this|its|the) price"
    r"|全[球网国城市省]|世界|史上|行业|业内|国内|市[面场]|同(?:价位|级|类)"
)
