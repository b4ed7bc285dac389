package org.jadios.tests.contract.model;

import org.jadios.Box;

/**
 * A block of the model.
 *
 * @param rank the rank that puts it
 * @param spec its variable
 * @param box its place
 * @param data the array of its elements
 */
public record Put(int rank, Spec spec, Box box, Object data) {}
