"""Each service's answer about a post's figures, and what its names mean in ours."""

from collections.abc import Mapping

from pydantic import AliasChoices, AliasPath, AwareDatetime, BaseModel, Field

from copydesk.results.measurements import Figures
from scheduler.publishers.counts import Count, total


class OnBluesky(BaseModel):
    uri: str
    likes: Count = Field(None, alias="likeCount")
    replies: Count = Field(None, alias="replyCount")
    reposts: Count = Field(None, alias="repostCount")
    quotes: Count = Field(None, alias="quoteCount")
    bookmarks: Count = Field(None, alias="bookmarkCount")

    @property
    def figures(self) -> Figures:
        shares = total(self.reposts, self.quotes)
        return Figures(likes=self.likes, comments=self.replies, shares=shares, saves=self.bookmarks)


class OnMastodon(BaseModel):
    favourites_count: Count = None
    replies_count: Count = None
    reblogs_count: Count = None
    quotes_count: Count = None

    @property
    def figures(self) -> Figures:
        shares = total(self.reblogs_count, self.quotes_count)
        return Figures(likes=self.favourites_count, comments=self.replies_count, shares=shares)


class PublicOnX(BaseModel):
    impression_count: Count = None
    like_count: Count = None
    reply_count: Count = None
    # X's schema has the first name, and its guides the second.
    reposts: Count = Field(None, validation_alias=AliasChoices("repost_count", "retweet_count"))
    quote_count: Count = None
    bookmark_count: Count = None


class OnX(BaseModel):
    id: str
    public_metrics: PublicOnX = PublicOnX()
    clicks: Count = Field(None, validation_alias=AliasPath("non_public_metrics", "url_link_clicks"))

    @property
    def figures(self) -> Figures:
        public = self.public_metrics
        return Figures(
            impressions=public.impression_count,
            likes=public.like_count,
            comments=public.reply_count,
            shares=total(public.reposts, public.quote_count),
            saves=public.bookmark_count,
            clicks=self.clicks,
        )


class Metric(BaseModel):
    type: str
    value: Count = None


class OnBuffer(BaseModel):
    id: str
    metrics: list[Metric] | None = None
    # None until Buffer has first counted.
    as_of: AwareDatetime | None = Field(None, alias="metricsUpdatedAt")

    @property
    def figures(self) -> Figures:
        return _by_name({each.type: each.value for each in self.metrics or ()})


class Point(BaseModel):
    total: Count = None


class Series(BaseModel):
    """Postiz gives LinkedIn's figures by the day, and the others' as one point."""

    label: str
    data: list[Point]


def on_postiz(series: list[Series]) -> Figures:
    return _by_name({each.label.lower(): total(*(p.total for p in each.data)) for each in series})


def _by_name(counts: Mapping[str, int | None]) -> Figures:
    """Buffer and Postiz pass on each network's own terms."""

    def first(*names: str) -> int | None:
        return next((count for name in names if (count := counts.get(name)) is not None), None)

    return Figures(
        impressions=first("impressions", "views"),
        reach=first("reach", "unique impressions"),
        # On Facebook, likes are one kind of reaction.
        likes=first("reactions", "likes"),
        comments=first("comments", "replies"),
        shares=total(first("shares", "reposts", "retweets"), first("quotes")),
        saves=first("saves", "bookmarks"),
        clicks=first("clicks"),
    )
