/** The engine that writes and reads BP5, and reads BP4 and BP3. */
module org.jadios.bp {
    requires transitive org.jadios;
    requires org.jadios.core;
    requires static org.jspecify;

    exports org.jadios.bp.bp5.record to
            org.jadios.sst;

    provides org.jadios.core.engine.Format with
            org.jadios.bp.Bp5Format,
            org.jadios.bp.Bp4Format,
            org.jadios.bp.Bp3Format;
}
