"""Loads what the messages about series and feeds show."""

from collections.abc import Awaitable, Callable

from bot.sending.links import Links
from bot.views.blocks import Message
from bot.views.instalments import flood_card, instalment_message
from bot.views.series import ListedSeries, series_card, series_list_message
from copydesk.accounts.roster import roster_of
from copydesk.outbox.views import Shows, View
from copydesk.series.finding import series_shown_to
from copydesk.series.records import Flood, Instalment, Series
from copydesk.series.waiting import spending
from copydesk.store import Store


class SeriesMessages:
    def __init__(self, store: Store, links: Links) -> None:
        self._store = store
        self._links = links
        self.loaders: dict[Shows, Callable[[View], Awaitable[Message | None]]] = {
            "series": self._card,
            "series_list": self._list,
            "instalment": self._instalment,
            "flood": self._flood,
        }

    async def _card(self, view: View) -> Message:
        series = await self._store.get(Series, view.subject)
        roster = await roster_of(self._store, series.thread)
        return series_card(
            series, roster, *await spending(self._store, series, self._store.clock())
        )

    async def _list(self, view: View) -> Message:
        shown = await series_shown_to(self._store, view.thread)
        return series_list_message(
            [ListedSeries(s, await self._links.to_view(s.id)) for s in shown]
        )

    async def _instalment(self, view: View) -> Message:
        instalment = await self._store.get(Instalment, view.subject)
        series = await self._store.get(Series, instalment.series)
        return instalment_message(instalment, series, await self._links.to_view(series.id))

    async def _flood(self, view: View) -> Message:
        flood = await self._store.get(Flood, view.subject)
        return flood_card(flood, await self._store.get(Series, flood.series))
