"""Vocabulary: what figures are said of, with each topic's words in both languages."""

_MEASURED = {
    "cold": "cold colder chill cool ice iced icy frosty 保冷 冰 冷",
    "hot": "hot heat warm warmth steaming toasty 保温 热 温",
    "battery": "battery playback playtime runtime listening 续航 电池 播放 待机",
    "charge": "charge recharge 充电 充满 快充",
    "trial": "trial try 试用 免费体验",
    "warranty": "warranty guarantee replace 保修 质保 保固",
    "refund": "refund return moneyback 退款 退货 退换 无理由",
    "delivery": "deliver delivery ship shipping shipped dispatch arrive postage "
    "发货 送达 配送 包邮 运费 到货",
    "setup": "setup install installation onboarding assemble assembly 安装 部署 上手",
    "reply": "reply respond response 响应 回复",
    "moisture": "hydration hydrate moisture moisturise moisturize 保湿 补水 锁水",
    "walk": "walk foot stroll 步行 走",
    "drive": "drive car taxi 车程 坐车 开车 自驾",
    "station": "station train metro subway tube 地铁 车站",
    "shelf": "shelf 保质期",
    "saving": "save saving discount coupon voucher 省 减 优惠 折扣 券 便宜 直降",
    "lessening": "lessening",
    "rising": "boost increase improve lift grow higher 提升 提高 增长 增加",
    "was": "was were regular regularly usually normally originally rrp 原价 日常价 门市价",
    "cashback": "cashback 返现",
    "bonus": "bonus reward referral refer 奖励 红包",
    "interest": "interest apy apr aer yield 利率 年化 收益 利息",
    "fee": "fee commission 手续费 费率 管理费 年费 佣金",
    "deposit": "deposit 定金 押金 起存 起投",
    "revenue": "revenue mrr arr turnover 营收 销售额",
    "funding": "raised funding funded series 融资 筹得",
    "profit": "profit 利润",
    "uptime": "uptime availability sla 可用性",
    "speed": "faster quicker speed 提速 更快 速度",
    "accuracy": "accuracy accurate 准确",
    "recycled": "recycled 再生 回收",
    "organic": "organic 有机",
    "cotton": "cotton 棉",
    "wool": "wool merino 羊毛",
    "protein": "protein 蛋白",
    "sugar": "sugar 糖",
    "fibre": "fibre fiber 纤维",
    "fat": "fat 脂肪",
    "carbs": "carb carbohydrate 碳水",
    "caffeine": "caffeine 咖啡因",
    "niacinamide": "niacinamide 烟酰胺",
    "weight": "weigh weight lighter 重量 净重 机身重 仅重",
    "load": "load 承重",
    "opening": "open reopen start begin launch kick doors "
    "开始 开业 开门 开幕 上线 上市 开售 发布 开场",
    "closing": "close end until till due deadline expire 结束 截止 打烊 关门 闭店",
    "early": "early earlybird intro introductory 早鸟 首发",
    "student": "student grad graduate alumni pupil 学生 学员",
    "child": "child children kid 儿童 孩子",
    "adult": "adult 成人",
    "freeplan": "freeplan 免费版",
    "job": "job hire hired employed 就业",
    "recommend": "recommend 推荐",
    "repurchase": "repurchase reorder renew 复购 续费 回购 回头客 再次下单 再次购买",
    "satisfied": "satisfied satisfaction 满意",
    "cap": "cap capped max maximum limit exceed 最多 上限",
    "power": "power electricity energy 省电 耗电 能耗",
    "roundtrip": "roundtrip 往返 来回",
    "oneway": "oneway 单程",
    "completed": "complete finish 完成 结业",
    "weekend": "weekend sat saturday sunday 周末 周六 周日",
    "midweek": "midweek weekday weeknight 平日 工作日 周中",
    "pro": "pro 专业版",
    "basic": "basic 基础版",
}
_COUNTED = {
    "colour": "colour color shade colourway colorway hue finishes tone 颜色 配色 色号 色",
    "size": "size 尺码 尺寸 码",
    "flavour": "flavour flavor scent fragrance blend 口味 风味 香型 味",
    "people": "people person customer user client team company business member subscriber reader "
    "fan buyer shopper attendee guest participant seat spot place ticket family household "
    "homeowner developer saver learner diner women men tester brand organisation "
    "organization firm teammate 用户 客户 顾客 会员 企业 团队 公司 名额 座位 家庭 人",
    "volunteer": "volunteer 志愿者",
    "speaker": "speaker expert 嘉宾 讲师",
    "staff": "staff employee trainer coach instructor teacher 员工 教练 私教 老师",
    "review": "review rating 评价 好评 评论",
    "sold": "sold copy 销量 售出 卖出",
    "download": "download 下载",
    "store": "store shop location branch outlet studio 门店 分店 店",
    "country": "country market 国家",
    "city": "city town 城市",
    "language": "language 语言",
    "currency": "currency 货币 币种",
    "integration": "integration integrate app tool connector 集成 应用",
    "template": "template 模板",
    "ingredient": "ingredient 成分 配料 原料",
    "session": "session class lesson workshop talk 课程 课",
    "mode": "mode setting level 模式 档",
    "sheet": "sheet mask 面膜 片",
    "award": "award prize medal 奖",
    "device": "device 设备",
    "project": "project 项目",
    "stock": "left remaining stock 库存 仅剩",
    "pocket": "pocket compartment 口袋",
}
TOPIC_OF = {
    word: f"#{topic}" for topic, known in (_MEASURED | _COUNTED).items() for word in known.split()
}


def _topics(names: str) -> frozenset[str]:
    return frozenset(f"#{name}" for name in names.split())


def _each(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


COUNTABLE = _topics(" ".join(_COUNTED))
# One figure is about only one of its unit's topics: a 30-day trial is no 30-day warranty.
EXCLUSIVE = {
    "second": _topics(
        "cold hot battery charge trial warranty refund delivery setup reply moisture shelf saving "
        "walk drive"
    ),
    "gram": _topics("protein sugar fibre fat carbs caffeine weight load"),
    "percent": _topics(
        "saving cashback interest fee uptime speed accuracy recycled organic cotton wool "
        "niacinamide revenue profit moisture sugar job recommend repurchase satisfied weight"
    ),
    "money": _topics("saving cashback delivery fee deposit revenue profit funding bonus"),
    "date": _topics("opening during closing"),
    "clock": _topics("opening closing"),
}
# Promises that a source must make itself, even when it gives its figure no other topic.
PROMISES = {
    "second": _topics("trial warranty refund"),
    "gram": _topics("protein sugar fibre caffeine"),
    "percent": _topics("saving cashback job recommend repurchase revenue uptime weight"),
    "money": _topics("saving cashback funding bonus"),
}
# Nouns that can stand for whatever a source counts.
VAGUE_NOUNS = "options choices pieces varieties versions styles kinds types ways items units picks"
FILLER = _each(
    """a about after again all almost already also am an and any are around as at available back be
    because been before big both but by can come cost could day did do does down each enjoy even
    ever every far few find for free from full fully get give go goes going good got grab great had
    has have he here hold hour how if in include including inside into is it its just keep know last
    less let like little long look love made make many may me meet minute month more most much my
    near nearly need new next no not now of off on once one only onto or our out over own pack per
    pick plan plus price priced ready right run same see she should so some stay still such
    take than that the their them then there these they this those through time to today too total
    under up us use very via want way we week what when where which while who whole why will with
    within without would year yes yet you your yours later"""
)
FILLER_ZH = frozenset(
    "的了是在和与就都也还只要仅有个这那我你啦呀哦吧吗每可能到为价元起才很超共一二两三"
)
