//! The commands write nothing that loses cells, states or rules.
