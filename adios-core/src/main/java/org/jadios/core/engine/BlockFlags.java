package org.jadios.core.engine;

/** The bits that say how far a block's min/max can be trusted. Both engines store them, so their values are fixed. */
public final class BlockFlags {
    /** jadios computed the min/max of the elements as they are read, leaving out NaN. The other bits count only with this one. */
    public static final int EXACT = 1;

    /** No element is NaN. A block that was written before NaN was recorded has neither this bit nor the next. */
    public static final int NO_NAN = 2;

    /** An element is NaN. */
    public static final int HAS_NAN = 4;

    private BlockFlags() {}
}
