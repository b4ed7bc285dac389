package org.jadios;

/**
 * The minimum and maximum of a block or of a variable at one step, leaving out NaN. Both are {@linkplain
 * DataType#trueValue true values}, so those of an unsigned type are never negative.
 *
 * @param min the least element
 * @param max the greatest element
 */
public record MinMax(Number min, Number max) {}
