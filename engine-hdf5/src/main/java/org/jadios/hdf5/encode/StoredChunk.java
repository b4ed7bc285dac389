package org.jadios.hdf5.encode;

/**
 * Where one chunk of a dataset was written.
 *
 * @param number its row-major number in the grid of chunks
 * @param length its stored bytes
 * @param skippedFilters a bit for each of the dataset's filters that was not applied to it
 */
public record StoredChunk(long number, long address, int length, int skippedFilters) {}
