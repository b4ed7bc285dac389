package org.jadios.cli.jadios.plot;

/** Something to draw one figure on. */
interface Plot {
    /** The pixels of a picture. */
    record Area(int width, int height) {
        /** Beyond this ratio of its sides, an array is stretched to fill the room. */
        private static final double MOST_SLENDER = 5;

        /** Returns the largest part of this area in which the subject's elements are square, where that makes sense. */
        Area fitted(Subject subject) {
            double ratio = (double) subject.x().count() / (double) subject.y().count();
            if (subject.y().isSteps() || ratio > MOST_SLENDER || ratio < 1 / MOST_SLENDER) {
                return this;
            }
            return new Area(
                    (int) Math.min(width, Math.ceil(height * ratio)), (int) Math.min(height, Math.ceil(width / ratio)));
        }
    }

    /** Returns at least as many columns as a line can show. */
    int columns();

    /** Returns the pixels that a picture of the subject gets. */
    Area area(Subject subject);

    void draw(Trace trace);

    void draw(Field field);
}
