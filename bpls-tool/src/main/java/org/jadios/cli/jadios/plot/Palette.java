package org.jadios.cli.jadios.plot;

/**
 * Maps plotted values to colours or characters. The colours are those of viridis, which rise evenly in lightness, so
 * that they work in greyscale and for colour-blind readers.
 */
final class Palette {
    /** The colour of a pixel that has no value. */
    static final int MISSING = 0xd0d0d0;

    private static final int[] STOPS = {
        0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725
    };

    /** The closest of a terminal's 256 colours. These work through ssh and tmux, where 24-bit colour may not. */
    private static final int[] TERMINAL = {53, 54, 60, 61, 25, 31, 30, 36, 35, 71, 77, 113, 149, 148, 184, 226};

    private static final int TERMINAL_MISSING = 252;
    private static final String SHADES = ".:-=+*#%@";

    private Palette() {}

    /** Returns the colour of a shade from 0 to 1, as 0xRRGGBB. */
    static int rgb(double shade) {
        if (Double.isNaN(shade)) {
            return MISSING;
        }
        int below = bucket(shade, STOPS.length - 1);
        double weight = shade * (STOPS.length - 1) - below;
        int colour = 0;
        for (int shift = 0; shift <= 16; shift += 8) {
            double mixed =
                    (1 - weight) * ((STOPS[below] >> shift) & 0xff) + weight * ((STOPS[below + 1] >> shift) & 0xff);
            colour |= (int) Math.round(mixed) << shift;
        }
        return colour;
    }

    /** Returns the number of a terminal's colour. */
    static int terminal(double shade) {
        return Double.isNaN(shade) ? TERMINAL_MISSING : TERMINAL[bucket(shade, TERMINAL.length)];
    }

    /** Returns a denser character for a higher shade, and a blank for NaN. */
    static char character(double shade) {
        return Double.isNaN(shade) ? ' ' : SHADES.charAt(bucket(shade, SHADES.length()));
    }

    private static int bucket(double shade, int buckets) {
        return Math.min(buckets - 1, (int) (shade * buckets));
    }
}
