"""With no verifier, the rules must still mark a wrong price, date or link in any language."""

from datetime import date

import pytest

from copydesk.checks import Copy, Rules, check
from copydesk.checks.claims import Source
from copydesk.networks import NETWORKS

# Each sheet of facts, with posts that are right, and posts with the wrong words in «».
SHEETS = {
    """The flask costs €49.90. The lid costs €9.50. Members get 20% off.
    The bike costs €1,200. The yearly plan is €96, and the monthly plan is €10 a month.
    The shop opens on Friday 14 November 2025 at 6:30pm. See flask.example/shop.""": """
    Solo 49,90 €
    Eröffnung am 14.11.2025 im Laden.
    The flask is 49,90 € and the bike is €1.200.
    The flask and the lid together come to €59.40.
    Members pay just €39.92 for the flask.
    The yearly plan works out at €8 a month.
    Solo «44,90 €»
    Die Flasche kostet «24,95 €».
    La botella cuesta «99,80 €».
    Das Rad kostet nur «1.100 €».
    Le vélo est à «1 300 €».
    水壶只要«39欧元»。
    Abrimos el «21» de noviembre.
    Eröffnung am «21.11.2025» im Laden.
    «11月21日»开业。
    Rendez-vous sur «flask.example/soldes»
    The flask is «€9.50».
    The shop opens on «Monday».""",
    """Die Kaffeemühle kostet 1.249,00 € und eine Tasse 1,50 €.
    Das Abo kostet 14,50 € im Monat.""": """
    The grinder is €1,249.
    Das Abo kostet 14,50 € im Monat.
    The grinder is yours for «€1,149».
    Nur «3,50 €» die Tasse.
    Das Abo kostet «13,50 €» im Monat.""",
    """El bono de 10 clases cuesta 120 €. La clase suelta cuesta 15 €.""": """
    Tu bono de 10 clases por 120 €.
    Tu bono de 10 clases por «110 €».
    Tu bono de 10 clases por «60 €».
    La clase suelta cuesta «12 €».""",
}


@pytest.mark.parametrize("facts", SHEETS, ids=["English", "German", "Spanish"])
def test_only_the_wrong_figures_are_marked(facts):
    sources = [Source(f"kit:{fact.strip()}", fact.strip()) for fact in facts.splitlines()]
    rules = Rules(NETWORKS["facebook"], sources, today=date(2025, 11, 3))
    wrong = {}
    for labelled in map(str.strip, SHEETS[facts].strip().splitlines()):
        post = Copy(labelled.replace("«", "").replace("»", ""))
        marks = [problem.text for problem in check(post, rules).problems]
        if marks != labelled.replace("»", "«").split("«")[1::2]:
            wrong[labelled] = marks
    assert wrong == {}
