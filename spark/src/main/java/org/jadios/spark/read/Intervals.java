package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A set of steps, blocks or indices, none of which is negative. Immutable.
 *
 * @param spans rising, and with a gap between any two
 */
record Intervals(List<Span> spans) {
    static final Intervals ALL = of(0, Long.MAX_VALUE);
    static final Intervals NONE = new Intervals(List.of());

    /** The numbers from the first to the last, both included. */
    record Span(long first, long last) {}

    /** Returns those from the first to the last that are not negative. */
    static Intervals of(long first, long last) {
        long start = Math.max(0, first);
        return new Intervals(start <= last ? List.of(new Span(start, last)) : List.of());
    }

    static Intervals union(List<Intervals> sets) {
        List<Span> joined = new ArrayList<>();
        sets.stream()
                .flatMap(set -> set.spans.stream())
                .sorted(Comparator.comparingLong(Span::first))
                .forEachOrdered(span -> {
                    Span before = joined.isEmpty() ? null : joined.get(joined.size() - 1);
                    if (before != null && span.first - 1 <= before.last) {
                        joined.set(joined.size() - 1, new Span(before.first, Math.max(before.last, span.last)));
                    } else {
                        joined.add(span);
                    }
                });
        return new Intervals(joined);
    }

    Intervals complement() {
        List<Span> gaps = new ArrayList<>();
        long next = 0;
        for (Span span : spans) {
            if (span.first > next) {
                gaps.add(new Span(next, span.first - 1));
            }
            if (span.last == Long.MAX_VALUE) {
                return new Intervals(gaps);
            }
            next = span.last + 1;
        }
        gaps.add(new Span(next, Long.MAX_VALUE));
        return new Intervals(gaps);
    }

    Intervals intersection(Intervals other) {
        return equals(ALL)
                ? other
                : other.equals(ALL)
                        ? this
                        : union(List.of(complement(), other.complement())).complement();
    }

    boolean isEmpty() {
        return spans.isEmpty();
    }

    boolean contains(long number) {
        int low = 0;
        int high = spans.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (spans.get(middle).last < number) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < spans.size() && spans.get(low).first <= number;
    }

    /** Returns this set with its narrowest gaps filled, so that it has at most the given number of spans. */
    Intervals coarsened(int most) {
        if (spans.size() <= most) {
            return this;
        }
        List<Intervals> parts = new ArrayList<>(List.of(this));
        IntStream.range(1, spans.size())
                .mapToObj(i -> new Span(/* first= */ spans.get(i - 1).last + 1, /* last= */ spans.get(i).first - 1))
                .sorted(Comparator.comparingLong(gap -> gap.last - gap.first))
                .limit(spans.size() - most)
                .forEach(gap -> parts.add(of(gap.first, gap.last)));
        return union(parts);
    }
}
