package org.jadios.core.config;

import java.util.List;

/**
 * What a configuration file says about one IO, in either form, with no value checked yet.
 *
 * @param engines the engine's name, if one is given
 * @param transports the entries that say how each transport reaches its storage
 */
record IoSection(
        String name, List<Entry> engines, List<Entry> parameters, List<Entry> transports, List<Operation> operations) {}
