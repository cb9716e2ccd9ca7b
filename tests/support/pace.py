"""What a shop's request log says of the pace."""

from itertools import accumulate, pairwise


def gaps(requests):
    return [later.arrived - earlier.arrived for earlier, later in pairwise(requests)]


def rate(requests):
    return (len(requests) - 1) / (requests[-1].arrived - requests[0].arrived)


def most_at_once(requests):
    changes = sorted([(r.arrived, 1) for r in requests] + [(r.finished, -1) for r in requests if r.finished])
    return max(accumulate(change for _, change in changes))
