package org.jadios.core.config;

import java.util.List;
import java.util.function.Consumer;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;

/**
 * Extracts each IO's settings from an ADIOS2 configuration file in YAML. Parameters stand beside each {@code Type}.
 *
 * <pre>
 * - IO: name
 *   Engine: {Type: ...}
 *   Transports: [{Type: ...}]
 *   Variables: [{Variable: name, Operations: [{Type: ...}]}]
 * </pre>
 */
final class YamlConfigReader {
    private YamlConfigReader() {}

    static List<IoSection> sections(List<ConfigNode> items, Consumer<String> warnings) {
        return filled(items).stream().map(io -> section(io, warnings)).toList();
    }

    private static IoSection section(ConfigNode io, Consumer<String> warnings) {
        io.expect(warnings, "IO", "Engine", "Transports", "Variables");
        IoSection section = new IoSection(io.required("IO").entry().value());
        io.optional("Engine").ifPresent(engine -> {
            // "Engine: BP5" is short for "Engine: {Type: BP5}".
            ConfigNode type = engine.children().isEmpty()
                    ? engine
                    : engine.optional("Type").orElse(null);
            if (type != null) {
                section.engines().add(type.entry());
            }
            section.parameters().addAll(parameters(engine));
        });
        for (ConfigNode transport : filled(io.all("Transports"))) {
            section.addTransport(transport.required("Type").entry(), parameters(transport));
        }
        for (ConfigNode variable : filled(io.all("Variables"))) {
            variable.expect(warnings, "Variable", "Operations");
            String name = variable.required("Variable").entry().value();
            for (ConfigNode operation : filled(variable.all("Operations"))) {
                ConfigEntry type = operation.required("Type").entry();
                section.operations()
                        .add(new OperationEntry(
                                new ConfigEntry(name, type.value(), type.origin()), parameters(operation)));
            }
        }
        return section;
    }

    /** Leaves out a list whose items are all commented out. */
    private static List<ConfigNode> filled(List<ConfigNode> nodes) {
        return nodes.stream().filter(node -> !node.isEmpty()).toList();
    }

    private static List<ConfigEntry> parameters(ConfigNode owner) {
        return owner.children().stream()
                .filter(child -> !child.is("Type"))
                .map(ConfigNode::entry)
                .toList();
    }
}
