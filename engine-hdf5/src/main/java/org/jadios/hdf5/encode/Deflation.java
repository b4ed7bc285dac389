package org.jadios.hdf5.encode;

/**
 * How the chunks of a compressed dataset are encoded.
 *
 * @param level deflate's, from 0 to 9
 * @param shuffle whether bytes of equal significance are grouped first
 */
public record Deflation(int level, boolean shuffle) {}
