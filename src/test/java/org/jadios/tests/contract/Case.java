package org.jadios.tests.contract;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a method of a subclass of {@link Cases} as a case of the contract. Every rank runs it. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Case {
    /** The number of thread ranks. Under MPI, a case with more than one has four. */
    int ranks() default 1;
}
