package org.jadios;

import java.util.Optional;

/**
 * What {@link Query#statistics} found. The minimum, maximum, mean and deviation are those of the finite elements.
 *
 * @param finite the number of elements that are neither NaN, infinite nor holes
 * @param nans the number of NaN
 * @param infinities the number of infinities of either sign
 * @param holes the number of elements that no block covers
 * @param minMax empty if no element is finite
 * @param mean NaN if no element is finite
 * @param deviation the standard deviation of the population, as NumPy's {@code std} gives it; NaN if no element is finite
 */
public record Statistics(
        long finite, long nans, long infinities, long holes, Optional<MinMax> minMax, double mean, double deviation) {}
