package org.jadios.cli.jadios.plot;

import java.util.List;

/**
 * An axis of a plot that runs over the indices of one array dimension, or over steps.
 *
 * @param title what it is called
 * @param start the index of its first element, unless it runs over steps
 * @param count its number of elements
 * @param steps the step of each element, if it runs over steps
 */
record PlotAxis(String title, long start, long count, List<Long> steps) {
    static PlotAxis ofIndices(String title, long start, long count) {
        return new PlotAxis(title, start, count, List.of());
    }

    static PlotAxis ofSteps(List<Long> steps) {
        return new PlotAxis("step", 0, steps.size(), steps);
    }

    boolean isSteps() {
        return !steps.isEmpty();
    }

    /** Returns the index or step of an element. */
    long at(long position) {
        return isSteps() ? steps.get((int) position) : start + position;
    }

    /** Returns the scale of this axis in a line plot. */
    Scale scale() {
        double pad = count == 1 ? 1 : 0;
        return new Scale((double) at(0) - pad, (double) at(count - 1) + pad, Scale.Spacing.WHOLE);
    }

    /** Returns the ticks for a heatmap, where all elements are equally wide and a tick marks an element's centre. */
    List<Scale.Tick> cellTicks(int most) {
        return new Scale((double) start - 0.5, (double) (start + count) - 0.5, Scale.Spacing.WHOLE)
                .ticks(most).stream()
                        .map(tick -> new Scale.Tick(
                                tick.fraction(), Long.toString(at((long) (tick.fraction() * (double) count)))))
                        .toList();
    }
}
