# On each machine, add --machine_rank N --main_process_ip ADDRESS_OF_MACHINE_0.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16  # fp16 on cards older than Ampere
num_machines: 2
num_processes: 16  # the GPUs of all machines together
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
gpu_ids: all
use_cpu: false
