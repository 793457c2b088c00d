sweep put_latency bw iallreduce io_write --sizes 16:32 --ranks 2 -- -c -i 2 -x 1
