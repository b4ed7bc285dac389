package org.jadios.cli.jadios.plot;

/** Something to draw one figure on. */
interface PlotRenderer {
    /** The pixels of a picture. */
    record Area(int width, int height) {
        /** Beyond this ratio of its sides, an array is stretched to fill the room. */
        private static final double MAX_ASPECT_RATIO = 5;

        /** Returns the largest part of this area in which the subject's elements are square, where that makes sense. */
        Area fitted(PlotData data) {
            double ratio = (double) data.x().count() / (double) data.y().count();
            if (data.y().isSteps() || ratio > MAX_ASPECT_RATIO || ratio < 1 / MAX_ASPECT_RATIO) {
                return this;
            }
            return new Area(
                    (int) Math.min(width, Math.ceil(height * ratio)), (int) Math.min(height, Math.ceil(width / ratio)));
        }
    }

    /** Returns at least as many columns as a line can show. */
    int columns();

    /** Returns the pixels that a picture of the subject gets. */
    Area area(PlotData data);

    void draw(LineSeries series);

    void draw(Heatmap heatmap);
}
