package org.jadios;

/**
 * A single complex value. Arrays hold complex numbers interleaved instead: real part, imaginary part.
 *
 * @param real the real part
 * @param imaginary the imaginary part
 */
public record Complex(double real, double imaginary) {}
