import asyncio

from modiste.server.lanes import Lanes
from modiste.server.limits import MAX_WAITING
from modiste.server.problems import Refusal


def test_a_backlog_of_lists_lets_other_requests_in_and_is_capped():
    done = []

    async def other_request():
        for _ in range(5):
            await asyncio.sleep(0)
        return len(done)

    async def rush():
        lanes = Lanes(lists_on_the_loop=True)
        lists = (lanes.run("lists", lambda: done.append(1)) for _ in range(MAX_WAITING + 3))
        return await asyncio.gather(*lists, other_request(), return_exceptions=True)

    *answers, done_before_the_other = asyncio.run(rush())
    assert done_before_the_other <= 5
    assert (len(done), sum(isinstance(answer, Refusal) for answer in answers)) == (MAX_WAITING, 3)
