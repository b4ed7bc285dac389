package org.jadios.codec.szip;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/**
 * Decodes szip's adaptive Rice code, as the standard CCSDS 121.0-B (Lossless Data Compression) defines it. Bits come most
 * significant first. Each group of samples, which the standard calls a block, begins with the number of its coding option.
 * A scan line is the standard's reference sample interval: with prediction, its first sample is stored as it is, and the
 * others as differences from the one before.
 */
final class RiceDecoder {
    /** A run of zero groups with this code reaches to the end of its segment. */
    private static final int REST_OF_SEGMENT = 5;

    private static final int GROUPS_PER_SEGMENT = 64;

    private final byte[] stream;
    private final int sampleBits;
    private final int optionBits;
    private final int groupSize;
    private final int groupsPerLine;
    private final boolean predicted;
    private final int[] samples;

    private int next;

    /** The bits that have been fetched and not used, from the top down, and then zeros. */
    private long window;

    private int inWindow;

    RiceDecoder(byte[] stream, int start, int sampleBits, int groupSize, int samplesPerLine, boolean predicted) {
        this.stream = stream;
        this.next = start;
        this.sampleBits = sampleBits;
        this.optionBits = sampleBits > 16 ? 5 : sampleBits > 8 ? 4 : 3;
        this.groupSize = groupSize;
        this.groupsPerLine = (samplesPerLine + groupSize - 1) / groupSize;
        this.predicted = predicted;
        this.samples = new int[groupsPerLine * groupSize];
    }

    /** Returns the next scan line in an array that is reused. Only the last line may be asked for in part. */
    int[] nextLine(int count) throws DataFormatException {
        for (int group = 0; group * groupSize < count; ) {
            group += decodeGroups(group);
        }
        if (predicted) {
            undoPrediction(count);
        }
        return samples;
    }

    /** Decodes one group or a run of zero groups, and returns their number. */
    private int decodeGroups(int group) throws DataFormatException {
        int from = group * groupSize;
        int end = from + groupSize;
        int option = bits(optionBits);
        boolean paired = option == 0 && bits(1) == 1;
        if (predicted && group == 0) {
            samples[from++] = bits(sampleBits);
        }
        if (paired) {
            decodePairs(from, end);
        } else if (option == 0) {
            int groups = zeroGroups(group);
            Arrays.fill(samples, from, (group + groups) * groupSize, 0);
            return groups;
        } else if (option == (1 << optionBits) - 1) {
            for (int i = from; i < end; i++) {
                samples[i] = bits(sampleBits);
            }
        } else {
            int lowBits = option - 1;
            for (int i = from; i < end; i++) {
                samples[i] = unary() << lowBits;
            }
            for (int i = from; i < end && lowBits > 0; i++) {
                samples[i] |= bits(lowBits);
            }
        }
        return 1;
    }

    private int zeroGroups(int group) throws DataFormatException {
        int code = unary() + 1;
        int left = groupsPerLine - group;
        if (code == REST_OF_SEGMENT) {
            return Math.min(left, GROUPS_PER_SEGMENT - group % GROUPS_PER_SEGMENT);
        }
        int groups = code > REST_OF_SEGMENT ? code - 1 : code;
        if (groups < 1 || groups > left) {
            throw new DataFormatException("a run of zeros in its szip data passes the end of a scan line");
        }
        return groups;
    }

    /** The standard's second extension: a pair (a, b) is the one number (a + b)(a + b + 1) / 2 + b. */
    private void decodePairs(int from, int end) throws DataFormatException {
        for (int i = from & -2; i < end; i += 2) {
            int second = unary();
            int sum = 0;
            while (second > sum) {
                second -= ++sum;
            }
            if (i >= from) {
                samples[i] = sum - second;
            }
            samples[i + 1] = second;
        }
    }

    /**
     * Differences 0, -1, 1, -2, 2 and so on are stored as 0, 1, 2, 3, 4. Once those of one sign would leave the range of
     * the samples, the remaining numbers all stand for the other sign.
     */
    private void undoPrediction(int count) {
        long largest = (1L << sampleBits) - 1;
        long value = samples[0];
        for (int i = 1; i < count; i++) {
            long code = Integer.toUnsignedLong(samples[i]);
            long above = largest - value;
            if (code <= 2 * Math.min(value, above)) {
                value += (code >>> 1) ^ -(code & 1);
            } else {
                value = value <= above ? code : largest - code;
            }
            samples[i] = (int) value;
        }
    }

    /** Reads from 1 to 31 bits. */
    private int bits(int count) throws DataFormatException {
        while (inWindow < count) {
            refill();
        }
        int value = (int) (window >>> -count);
        window <<= count;
        inWindow -= count;
        return value;
    }

    /** Reads zeros up to a one, and returns their number. */
    private int unary() throws DataFormatException {
        int zeros = 0;
        while (window == 0) {
            zeros += inWindow;
            inWindow = 0;
            refill();
        }
        int last = Long.numberOfLeadingZeros(window);
        window <<= last + 1;
        inWindow -= last + 1;
        return zeros + last;
    }

    private void refill() throws DataFormatException {
        if (next == stream.length) {
            throw new DataFormatException("its szip data ends early");
        }
        while (inWindow <= 48 && next < stream.length) {
            inWindow += Byte.SIZE;
            window |= (stream[next++] & 0xffL) << -inWindow;
        }
    }
}
