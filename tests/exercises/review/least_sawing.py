from itertools import permutations


def compute_answer(length, marks):
    def compute_cost(order):
        cuts, total_cost = [0, length], 0
        for mark in order:
            total_cost += min(c for c in cuts if c > mark)
            total_cost -= max(c for c in cuts if c < mark)
            cuts.append(mark)
        return total_cost

    return min(map(compute_cost, permutations(marks)))


def compute_wrong_answer(length, marks):
    """Always cuts from left to right."""
    return sum(length - start for start in [0, *marks][:-1])
