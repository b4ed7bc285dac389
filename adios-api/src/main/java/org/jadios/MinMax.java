package org.jadios;

/**
 * The least and greatest of some elements, leaving out NaN. Both are {@linkplain DataType#trueValue true values}, so
 * those of an unsigned type are never negative.
 *
 * @param min the least element
 * @param max the greatest element
 */
public record MinMax(Number min, Number max) {}
