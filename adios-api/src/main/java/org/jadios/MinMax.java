package org.jadios;

/**
 * The least and greatest of some elements, leaving out NaN. Both are of the type's {@link DataType#valueClass()}, so
 * those of an unsigned type are to be read as unsigned.
 *
 * @param min the least element
 * @param max the greatest element
 */
public record MinMax(Number min, Number max) {}
