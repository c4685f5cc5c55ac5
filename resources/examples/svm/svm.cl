// Linked lists with real pointers. A plain buffer may move between two launches, but
// shared virtual memory keeps its address, so one kernel can follow what another stored.

typedef struct Node {
    global struct Node *next;
    int value;
} Node;

kernel void make_lists(global Node *nodes, int n, int stride)
{
    int i = get_global_id(0);
    nodes[i].next = i + stride < n ? &nodes[i + stride] : 0;
    nodes[i].value = i;
}

// Adds up the values from each node to the end of its list.
kernel void walk_lists(global const Node *nodes, global int *sums)
{
    int i = get_global_id(0);
    int sum = 0;
    for (global const Node *node = &nodes[i]; node; node = node->next)
        sum += node->value;
    sums[i] = sum;
}
