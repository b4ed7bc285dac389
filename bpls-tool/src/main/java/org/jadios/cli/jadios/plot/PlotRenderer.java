package org.jadios.cli.jadios.plot;

/** Draws a line plot or a heatmap for {@code jadios plot}, either as text or as a PNG image. */
interface PlotRenderer {
    /** The size of a heatmap in pixels. */
    record Area(int width, int height) {
        /** An array with a more extreme aspect ratio is stretched to fill the area. */
        private static final double MAX_ASPECT_RATIO = 5;

        /** Returns the largest part of this area with square elements, or all of it for steps or an extreme ratio. */
        Area fitted(PlotData data) {
            double ratio = (double) data.x().count() / (double) data.y().count();
            if (data.y().isSteps() || ratio > MAX_ASPECT_RATIO || ratio < 1 / MAX_ASPECT_RATIO) {
                return this;
            }
            return new Area(
                    (int) Math.min(width, Math.ceil(height * ratio)), (int) Math.min(height, Math.ceil(width / ratio)));
        }
    }

    /** Returns how many columns a line is downsampled to, which is at least as many as can be shown. */
    int columns();

    /** Returns the size that a heatmap of the data gets. */
    Area area(PlotData data);

    void draw(LineSeries series);

    void draw(Heatmap heatmap);
}
