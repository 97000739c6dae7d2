"""Vocabulary: units, and how many of a base unit each one is."""

DAY = 86_400
_UNITS: dict[str, dict[str, float]] = {
    "second": {
        "ms millisecond 毫秒": 0.001,
        "sec second 秒 秒钟": 1,
        "min minute 分钟": 60,
        "h hr hour 小时 个小时 钟头 个钟头": 3600,
        "day night 天 日 晚": DAY,
        "week wk 周 星期 个星期": 7 * DAY,
        "fortnight": 14 * DAY,
        "month mo 个月": 30 * DAY,
        "year yr 年 周年": 365 * DAY,
        "decade": 3650 * DAY,
    },
    "millilitre": {
        "ml millilitre milliliter 毫升": 1,
        "cl": 10,
        "l litre liter 升": 1000,
        "gallon": 3785,
    },
    "gram": {
        "mg milligram 毫克": 0.001,
        "g gram 克": 1,
        "oz ounce 盎司": 28.35,
        "lb pound 磅": 453.6,
        "斤": 500,
        "kg kilo kilogram 公斤 千克": 1000,
        "ton tonne 吨": 1e6,
    },
    "metre": {
        "mm millimetre millimeter 毫米": 0.001,
        "cm centimetre centimeter 厘米 公分": 0.01,
        "inch inche ″ 英寸 寸": 0.0254,
        "ft foot feet": 0.3048,
        "m metre meter 米": 1,
        "km kilometre kilometer 公里 千米": 1000,
        "mile mi 英里": 1609,
    },
    "area": {
        "㎡ sqm 平 平米 平方米 平方": 1,
        "sqft": 0.0929,
        "acre": 4047,
        "亩": 666.7,
        "ha hectare 公顷": 1e4,
    },
    "speed": {"km/h kph": 1, "mph": 1.609},
    "percent": {"% percent pct": 1},
    "degree": {"°c ℃ c 摄氏度": 1},
    "degrees": {"° degree 度": 1},  # on whichever scale the facts use
    "fahrenheit": {"°f ℉ f": 1},
    "byte": {"mb": 0.001, "gb gig gigabyte": 1, "tb terabyte": 1000},
    "watt": {"w watt 瓦": 1, "kw kilowatt 千瓦": 1e3, "mw megawatt": 1e6, "gw gigawatt": 1e9},
    "volume": {"m³ 立方米 立方 方": 1},
    "gsm": {"gsm g/m² g/m2": 1},
    "energy": {"wh": 1, "kwh 度电": 1e3, "mwh": 1e6},
    "mah": {"mah 毫安 毫安时": 1},
    "decibel": {"db decibel 分贝": 1},
    "calorie": {"cal kcal calorie 大卡 千卡 卡 卡路里": 1},
    "times": {"x × 倍 fold": 1},
    "star": {"star ★ ⭐ 星 颗星 分": 1},
    "age": {"岁 周岁": 1},
    "$": {"dollar buck usd 美元 美金 刀": 1, "cent ¢": 0.01},
    "£": {"gbp quid 英镑": 1, "p pence": 0.01},
    "€": {"€ eur euro 欧元 欧": 1},
    "¥": {"元 块 块钱 yuan rmb cny yen": 1, "毛 毛钱": 0.1},
}
UNITS = {
    name: (base, scale)
    for base, sizes in _UNITS.items()
    for names, scale in sizes.items()
    for name in names.split()
}
CURRENCIES = frozenset("$£€¥₹")
CURRENCY_CODES = {"usd": "$", "gbp": "£", "eur": "€", "rmb": "¥", "cny": "¥"}
CALENDAR = frozenset({"date", "month", "day", "clock", "year"})
MILLILITRES_IN_AN_OUNCE = 29.57
MEASURE_WORDS = (
    "个片种款位名家人件只支瓶盒包袋杯颗粒张台次场节档层色"
    "套份条门座间枚罐项城国重双道期册本组份束盏辆箱碗首趟班顿餐棵所处幅株户艘架封页集部篇笔副根"
)
PERIODS = {
    word: period
    for period, names in {
        "second": "second sec 秒",
        "minute": "minute min 分钟",
        "hour": "hour hr hourly 小时",
        "day": "day daily night 天 日 晚",
        "week": "week wk weekly 周",
        "month": "month mo monthly 月",
        "year": "year yr yearly annually annual 年",
        "once": "stay visit booking",
    }.items()
    for word in names.split()
}
HEDGES_BEFORE = {
    "under": "(?:no|not|never)(?: [a-z]+)? (?:more than|above|over)"
    "|under|less than|fewer than|below|within"
    "|不到|不足|低于|[不别][要能得]?超过",
    "over": "over|more than|above|at least|upwards of|topped|passed|exceeded|north of"
    "|超过|超|逾|至少|突破",
    "nearly": "nearly|almost|close to|近",
    "about": "about|around|roughly|approximately|约|大概",
}


def family(unit: str) -> str:
    return "money" if unit in CURRENCIES else unit.replace("degrees", "degree") or "count"
