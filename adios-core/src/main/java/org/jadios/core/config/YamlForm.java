package org.jadios.core.config;

import java.util.List;
import java.util.function.Consumer;

/**
 * Reads ADIOS2's YAML form, in which parameters stand beside each {@code Type}.
 *
 * <pre>
 * - IO: name
 *   Engine: {Type: ...}
 *   Transports: [{Type: ...}]
 *   Variables: [{Variable: name, Operations: [{Type: ...}]}]
 * </pre>
 */
final class YamlForm {
    private YamlForm() {}

    static List<IoSection> sections(List<Node> items, Consumer<String> notices) {
        return filled(items).stream().map(io -> section(io, notices)).toList();
    }

    private static IoSection section(Node io, Consumer<String> notices) {
        io.expect(notices, "IO", "Engine", "Transports", "Variables");
        IoSection section = new IoSection(io.required("IO").entry().value());
        io.optional("Engine").ifPresent(engine -> {
            // "Engine: BP5" can mean only one thing.
            Node type = engine.children().isEmpty()
                    ? engine
                    : engine.optional("Type").orElse(null);
            if (type != null) {
                section.engines().add(type.entry());
            }
            section.parameters().addAll(parameters(engine));
        });
        for (Node transport : filled(io.all("Transports"))) {
            section.addTransport(transport.required("Type").entry(), parameters(transport));
        }
        for (Node variable : filled(io.all("Variables"))) {
            variable.expect(notices, "Variable", "Operations");
            String name = variable.required("Variable").entry().value();
            for (Node operation : filled(variable.all("Operations"))) {
                Entry type = operation.required("Type").entry();
                section.operations()
                        .add(new Operation(new Entry(name, type.value(), type.origin()), parameters(operation)));
            }
        }
        return section;
    }

    /** Leaves out a list whose items are all commented out. */
    private static List<Node> filled(List<Node> nodes) {
        return nodes.stream().filter(node -> !node.isEmpty()).toList();
    }

    private static List<Entry> parameters(Node owner) {
        return owner.children().stream()
                .filter(child -> !child.is("Type"))
                .map(Node::entry)
                .toList();
    }
}
