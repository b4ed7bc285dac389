package org.jadios.tests.interop;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Marks a test that runs once for each release of ADIOS2, whose number it is given. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "ADIOS2 {0}")
@MethodSource("org.jadios.tests.interop.Adios2Script#releases")
public @interface EachRelease {}
