// Command empty is the floor that the hook is measured against.
package main

func main() {}
