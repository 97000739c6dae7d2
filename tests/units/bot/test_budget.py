import asyncio

from bot.sending.budget import Budget, Rate


async def test_progress_leaves_half_of_the_burst_for_answers():
    budget = Budget(Rate(per_second=0.0001, burst=6))
    progress = [asyncio.create_task(budget.take((2,), can_wait=True)) for _ in range(6)]
    await asyncio.gather(*progress[:3])
    for _ in range(3):
        await budget.take((1,))
    assert [task.cancel() for task in progress] == [False] * 3 + [True] * 3
