// Package e2e tests the built program with the real clients of coding agents, which talk to a scripted model on loopback.
// The clients come from the node_modules folder that BLASTRADIUS_TEST_NODE_MODULES names; a test whose client is not there is skipped.
package e2e
