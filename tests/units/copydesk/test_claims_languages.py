"""The verifier never lifts a mark on a price or a date, so the rules must not mark a right one."""

from datetime import date

import pytest

from copydesk.checks import Copy, Rules, check
from copydesk.checks.claims import Source
from copydesk.checks.findings import Finding, Quotation, with_findings
from copydesk.networks import NETWORKS

# Each sheet of facts, with posts that are right, and posts with the wrong words in «».
SHEETS = {
    """The flask costs €49.90. The lid costs €9.50. Members get 20% off.
    The bike costs €1,200. The yearly plan is €96, and the monthly plan is €10 a month.
    It holds 750 ml, with a two-year warranty.
    The shop opens on Friday 14 November 2025 at 6:30pm.""": """
    Solo 49,90 €
    La botella cuesta 49,90 € y la tapa 9,50 €: las dos por 59,40 €.
    Dos botellas por 99,80 €, una para ti y otra para quien tú quieras.
    Los socios pagan solo 39,92 € y ahorran 9,98 €.
    El plan anual sale a 8 € al mes. ¡Ahorras 24 € al año!
    Abrimos el viernes 14 de noviembre a las 18:30.
    Das Rad kostet 1.200 €, für Mitglieder nur 960 €.
    Jetzt nur 39,92 € statt 49,90 €
    Für 1.200,00 Euro gehört es dir, also 100 € im Monat.
    Am Freitag, 14. November 2025, um 18.30 Uhr geht es los!
    Ab 14.11. im Laden: 0,75 l und 2 Jahre Garantie.
    Eröffnung am 14.11.2025 um 18:30 Uhr.
    Le vélo est à 1 200 €, la gourde à 49€90.
    Seulement 8 € par mois avec l'abonnement annuel, soit 20 % de moins !
    Rendez-vous vendredi 14 novembre à 18h30. C'est mon 1er choix.
    Deux gourdes et un bouchon : 109,30 €.
    A garrafa custa 49,90 € e com a tampa fica por 59,40 €.
    ボトルとふたのセットで59.40ユーロです。
    The flask is 49,90 € and the bike is €1.200.
    The flask and the lid together come to €59.40.
    Members pay just €39.92 for the flask.
    The yearly plan works out at €8 a month.
    Go yearly and save €24.
    Solo «44,90 €»
    La botella y la tapa, las dos por «57,40 €».
    Das Rad kostet nur «1.100 €».
    Le vélo est à «1 300 €».
    Seulement «7 €» par mois avec l'abonnement annuel !
    Abrimos el «21» de noviembre.
    Eröffnung am «21.11.2025» im Laden.
    The flask is «€9.50».
    The shop opens on «Monday».""",
    """Die Kaffeemühle kostet 1.249,00 € und der Versand 4,90 €.
    Das Abo kostet 14,50 € im Monat. Ab 50 € ist der Versand kostenlos.
    Wir öffnen am Samstag, 7. März, um 19 Uhr.""": """
    The grinder is €1,249, or €1,253.90 delivered to your door.
    A year of coffee for €174, and free shipping from €50.
    Doors open on Saturday at 7pm.
    We open on March 7.
    Ein ganzes Jahr Kaffee für 174 €.
    Nous ouvrons samedi 07/03/2026 à 19h.
    The grinder is yours for «€1,149».
    We open on «March 9».
    Das Abo kostet «13,50 €» im Monat.""",
    """El bono de 10 clases cuesta 120 €. La clase suelta cuesta 15 €.
    Los estudiantes tienen un 15 % de descuento. Abrimos los martes de 9:30 a 21:00.
    Tenemos 12.480 alumnos.""": """
    Con el bono, cada clase te sale a 12 €. ¡Ahorras 30 €!
    ¿Estudias? Tu bono por 102 € y la clase a 12,75 €.
    We're open every Tuesday until 9pm.
    Más de 12.000 alumnos, y 12 000 razones para venir.
    Tu bono de 10 clases por «110 €».""",
}


def checked(facts, post):
    sources = [Source(f"kit:{fact.strip()}", fact.strip()) for fact in facts.splitlines()]
    return check(Copy(post), Rules(NETWORKS["facebook"], sources, today=date(2025, 11, 3)))


@pytest.mark.parametrize("facts", SHEETS, ids=["English", "German", "Spanish"])
def test_only_the_wrong_figures_are_marked(facts):
    wrong = {}
    for labelled in map(str.strip, SHEETS[facts].strip().splitlines()):
        marks = [
            p.text for p in checked(facts, labelled.replace("«", "").replace("»", "")).problems
        ]
        if marks != labelled.replace("»", "«").split("«")[1::2]:
            wrong[labelled] = marks
    assert wrong == {}


def test_a_sum_rests_on_the_facts_that_it_adds_up():
    facts = "The flask costs €49.90.\nThe lid costs €9.50.\nThe bag costs €20."
    found = checked(facts, "Botella y tapa por 59,40 €.")
    assert found == ([], {"kit:The flask costs €49.90.", "kit:The lid costs €9.50."})


def test_a_wrong_price_that_a_sum_happens_to_give_is_left_to_the_verifier():
    found = checked("The flask costs €50.", post := "Die Flasche kostet 25 €.")
    quoted = Quotation(kind="kit", words="The flask costs €50.")
    finding = Finding(verdict="contradicted", text=post, start=0, quotations=[quoted])
    assert found.problems == []
    assert [mark.text for mark in with_findings(found.problems, [finding])] == [post]
