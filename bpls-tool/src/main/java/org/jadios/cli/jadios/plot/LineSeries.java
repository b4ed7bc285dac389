package org.jadios.cli.jadios.plot;

import java.util.ArrayList;
import java.util.List;
import org.jadios.cli.jadios.common.ProgressBar;

/**
 * The points of a line plot, downsampled to the number of columns that the plot can show.
 *
 * @param data what it shows
 * @param note a line of text that summarises the values
 * @param values the scale of the values
 * @param runs the connected segments, between which the line has gaps
 */
record LineSeries(PlotData data, String note, Scale values, List<List<Point>> runs) {
    /** A point, as an index or step and its value. */
    record Point(long x, double y) {}

    /** Reads the data, and keeps the minimum and maximum of each column, so that no spike is lost. */
    static LineSeries of(PlotData data, ScaleLimits limits, int columns, ProgressBar progress) {
        Downsampler downsampler = new Downsampler(data.x(), (data.x().count() - 1) / columns + 1);
        PlotData.Summary summary = data.scan(limits, progress, downsampler);
        downsampler.runs.removeIf(List::isEmpty);
        return new LineSeries(
                data, summary.text(), limits.scale(summary.least(), summary.greatest()), downsampler.runs);
    }

    private static final class Downsampler implements PlotData.Sink {
        private final List<List<Point>> runs = new ArrayList<>(List.of(new ArrayList<>()));
        private final PlotAxis axis;
        private final long perColumn;
        private long position;
        private long inColumn;
        private double least = Double.POSITIVE_INFINITY;
        private double greatest = Double.NEGATIVE_INFINITY;
        private long leastAt;
        private long greatestAt;

        Downsampler(PlotAxis axis, long perColumn) {
            this.axis = axis;
            this.perColumn = perColumn;
        }

        @Override
        public void accept(double value) {
            if (value < least) {
                least = value;
                leastAt = position;
            }
            if (value > greatest) {
                greatest = value;
                greatestAt = position;
            }
            position++;
            if (++inColumn == perColumn || position == axis.count()) {
                endColumn();
            }
        }

        private void endColumn() {
            List<Point> run = runs.get(runs.size() - 1);
            if (least > greatest) {
                runs.add(new ArrayList<>());
            } else {
                Point low = new Point(axis.at(leastAt), least);
                Point high = new Point(axis.at(greatestAt), greatest);
                run.add(leastAt <= greatestAt ? low : high);
                if (leastAt != greatestAt) {
                    run.add(leastAt < greatestAt ? high : low);
                }
            }
            inColumn = 0;
            least = Double.POSITIVE_INFINITY;
            greatest = Double.NEGATIVE_INFINITY;
        }
    }
}
