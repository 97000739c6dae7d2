"""Watched feeds, on the team's loopback web."""

from tests.standing import Blog, instalments, watch


def titles(team):
    return [thread.heading.partition(": ")[2] for thread in instalments(team)]


async def test_each_new_article_starts_one_thread_once(team):
    blog = Blog(team)
    blog.publish("An old one")
    card = await watch(team, blog.url, "a LinkedIn post and a thread")
    assert "LinkedIn and X thread" in card.text
    assert "An old one" in card.text
    await team.pass_time(minutes=30)
    assert blog.answers == [200, 304]
    assert not instalments(team)

    entry = blog.publish("Why steel", "Steel lasts.")
    team.web.add_page("why-steel", "Why steel", "Steel keeps drinks cold for a whole day.")
    await team.pass_time(minutes=30)
    (thread,) = instalments(team)
    assert thread.approvals() == [False, False]
    asked = team.requests("creator")[0].messages[-1]["content"]
    assert "«Steel keeps drinks cold for a whole day.»" in asked
    assert entry["link"] in asked

    await team.start()
    for edit in ({"title": "Why we chose steel"}, {"guid": "urn:2"}, {"link": f"{blog.url}/2"}):
        entry |= edit
        blog.entries.reverse()
        await team.pass_time(minutes=30)
    assert titles(team) == ["Why steel"]
