package org.jadios.core.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.parameter.Spelling;

/**
 * Extracts each IO's settings from an ADIOS2 configuration file in XML. All the elements below, except io and variable,
 * may hold {@code <parameter key value/>} elements.
 *
 * <pre>{@code
 * <adios-config>
 *   <operator name type/>
 *   <io name>
 *     <engine type/>  <transport type/>  <variable name> <operation type|operator/> </variable>
 * }</pre>
 */
final class XmlConfigReader {
    private final Map<String, ConfigNode> operators = new HashMap<>();
    private final Consumer<String> warnings;

    private XmlConfigReader(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    static List<IoSection> sections(ConfigNode root, Consumer<String> warnings) {
        if (!root.is("adios-config")) {
            throw root.fault("the root element is " + Spelling.quote(root.name()) + ", but must be 'adios-config'");
        }
        if (!root.all("adios-group").isEmpty()) {
            throw root.fault("this file configures ADIOS 1; ADIOS2's form, which jadios reads, has 'io' elements");
        }
        root.expect(warnings, "io", "operator");
        XmlConfigReader form = new XmlConfigReader(warnings);
        root.all("operator").forEach(form::define);
        return root.all("io").stream().map(form::section).toList();
    }

    private void define(ConfigNode operator) {
        operator.expect(warnings, "name", "type", "parameter");
        String name = operator.required("name").entry().value();
        if (operators.put(name, operator) != null) {
            throw operator.fault("the operator " + Spelling.quote(name) + " is defined twice");
        }
    }

    private IoSection section(ConfigNode io) {
        io.expect(warnings, "name", "engine", "transport", "variable");
        IoSection section = new IoSection(io.required("name").entry().value());
        io.optional("engine").ifPresent(engine -> {
            engine.expect(warnings, "type", "parameter");
            section.engines().add(engine.required("type").entry());
            section.parameters().addAll(parameters(engine));
        });
        for (ConfigNode transport : io.all("transport")) {
            transport.expect(warnings, "type", "parameter");
            section.addTransport(transport.required("type").entry(), parameters(transport));
        }
        for (ConfigNode variable : io.all("variable")) {
            variable.expect(warnings, "name", "operation");
            String name = variable.required("name").entry().value();
            variable.all("operation").forEach(operation -> section.operations().add(operation(name, operation)));
        }
        return section;
    }

    private OperationEntry operation(String variable, ConfigNode operation) {
        operation.expect(warnings, "type", "operator", "parameter");
        Optional<ConfigNode> reference = operation.optional("operator");
        if (reference.isPresent() == operation.optional("type").isPresent()) {
            throw operation.fault("an operation has either a 'type' or the name of an 'operator'");
        }
        ConfigNode typed = operation;
        List<ConfigEntry> parameters = new ArrayList<>();
        if (reference.isPresent()) {
            String name = reference.get().entry().value();
            typed = operators.get(name);
            if (typed == null) {
                throw operation.fault(
                        "no operator is named " + Spelling.quote(name) + Spelling.hint(name, operators.keySet()));
            }
            parameters.addAll(parameters(typed));
        }
        parameters.addAll(parameters(operation));
        return new OperationEntry(
                new ConfigEntry(variable, typed.required("type").entry().value(), operation.origin()), parameters);
    }

    private List<ConfigEntry> parameters(ConfigNode owner) {
        List<ConfigEntry> entries = new ArrayList<>();
        for (ConfigNode parameter : owner.all("parameter")) {
            entries.add(new ConfigEntry(
                    parameter.required("key").entry().value(),
                    parameter.required("value").entry().value(),
                    parameter.origin()));
            parameter.expect(warnings, "key", "value");
        }
        return entries;
    }
}
