package org.jadios.cli.jadios.plot;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.jadios.cli.jadios.common.ProgressBar;

/** The pixels of a 2-D plot. Where several elements fall on one pixel, it shows their mean. */
final class Heatmap {
    private final PlotData data;
    private final PlotRenderer.Area area;
    private final Grid grid;
    private final Scale values;
    private final String note;

    private Heatmap(PlotData data, PlotRenderer.Area area, Grid grid, Scale values, String note) {
        this.data = data;
        this.area = area;
        this.grid = grid;
        this.values = values;
        this.note = note;
    }

    static Heatmap of(PlotData data, ScaleLimits limits, PlotRenderer.Area area, ProgressBar progress) {
        Grid grid = new Grid(data.x().count(), data.y().count(), area);
        PlotData.Summary summary = data.scan(limits, progress, grid);
        DoubleSummaryStatistics drawn =
                Arrays.stream(grid.means).filter(Double::isFinite).summaryStatistics();
        boolean reduced = grid.columns < grid.width || grid.rows < grid.height;
        String note = summary.text() + (reduced ? "; each pixel is a mean" : "");
        return new Heatmap(data, area, grid, limits.scale(drawn.getMin(), drawn.getMax()), note);
    }

    PlotData data() {
        return data;
    }

    PlotRenderer.Area area() {
        return area;
    }

    Scale values() {
        return values;
    }

    String note() {
        return note;
    }

    /** Returns a pixel's place on the scale, from 0 to 1, or NaN if it has no value. Pixels count from the lower left. */
    double shade(int x, int y) {
        int column = (int) ((x + 0.5) * grid.columns / area.width());
        int row = (int) ((y + 0.5) * grid.rows / area.height());
        return Math.max(0, Math.min(1, values.fraction(grid.means[row * grid.columns + column])));
    }

    private static final class Grid implements PlotData.Sink {
        private final long width;
        private final long height;
        private final int columns;
        private final int rows;
        private final double[] means;

        /** How many values each cell of the current row holds. */
        private final long[] counts;

        private long x;
        private long y;
        private int row;

        Grid(long width, long height, PlotRenderer.Area area) {
            this.width = width;
            this.height = height;
            columns = (int) Math.min(width, area.width());
            rows = (int) Math.min(height, area.height());
            means = new double[columns * rows];
            counts = new long[columns];
            Arrays.fill(means, Double.NaN);
        }

        @Override
        public void accept(double value) {
            if (!Double.isNaN(value)) {
                int column = (int) (x * columns / width);
                int cell = row * columns + column;
                double count = (double) ++counts[column];
                // A running mean cannot overflow, and leaves a constant exact.
                means[cell] = count == 1 ? value : means[cell] + (value / count - means[cell] / count);
            }
            if (++x == width) {
                x = 0;
                int next = (int) (++y * rows / height);
                if (next != row) {
                    row = next;
                    Arrays.fill(counts, 0);
                }
            }
        }
    }
}
