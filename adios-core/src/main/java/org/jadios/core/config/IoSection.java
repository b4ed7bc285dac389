package org.jadios.core.config;

import java.util.ArrayList;
import java.util.List;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.parameter.Spelling;

/**
 * What a configuration file says about one IO, in XML or YAML, with no value checked yet.
 *
 * @param engines the engine's name, if one is given
 * @param transports the entries that say how each transport reaches its storage
 */
record IoSection(
        String name,
        List<ConfigEntry> engines,
        List<ConfigEntry> parameters,
        List<ConfigEntry> transports,
        List<OperationEntry> operations) {
    IoSection(String name) {
        this(name, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** Records a transport's type and library. A transport's other parameters only affect speed. */
    void addTransport(ConfigEntry type, List<ConfigEntry> its) {
        transports.add(new ConfigEntry("the transport", type.value(), type.origin()));
        its.stream()
                .filter(entry -> Spelling.normalize(entry.key()).equals("library"))
                .forEach(transports::add);
    }
}
