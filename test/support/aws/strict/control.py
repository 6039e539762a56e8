"""What tests may see and do behind EC2's back. Nothing here is late or paged."""

from moto.ec2.models import ec2_backends
from moto.ec2.models.instances import StateReason
from moto.iam.models import get_account_id_from

from mends import root_volume_of
from naming import denied, subjects_of
from refusals import quotas_of


def tags_of(resource):
    return {tag["key"]: tag["value"] for tag in resource.get_tags()}


def all_made(backend):
    """All that somebody made, tagged or not. An account's default VPC and what comes with any VPC are left out."""
    made = lambda vpc_id: not backend.vpcs[vpc_id].is_default
    kinds = {
        "vpc": [each for each in backend.vpcs.values() if made(each.id)],
        "subnet": [each for zone in backend.subnets.values() for each in zone.values() if made(each.vpc_id)],
        "group": [each for vpc in backend.groups.values() for each in vpc.values() if each.name != "default"],
        "table": [each for each in backend.route_tables.values() if not each.main_association_id],
        "gateway": backend.internet_gateways.values(),
        "address": backend.addresses,
        "interface": backend.enis.values(),
        "dhcp": backend.dhcp_options_sets.values(),
        "key": backend.key_pairs.values(),
        "instance": [each for each in backend.all_instances() if each.state != "terminated"],
        "volume": backend.volumes.values(),
        "image": [each for each in backend.amis.values() if each.owner_id == backend.account_id],
        "snapshot": [each for each in backend.snapshots.values() if each.owner_id == backend.account_id],
    }
    return [(kind, each) for kind, all_of in kinds.items() for each in all_of]


def inventory(backend):
    return [{"kind": kind, "id": each.id, "tags": tags_of(each)} for kind, each in all_made(backend)]


def named(backend, parameters):
    return subjects_of(backend, parameters, {each.id for _, each in all_made(backend)})


def route_of(backend, interface):
    """The default route of an interface's subnet: the address of the box that forwards, or the gateway's id."""
    for table in backend.route_tables.values():
        for route in table.routes.values() if interface.subnet.id in table.associations.values() else []:
            if route.destination_cidr_block == "0.0.0.0/0" and route.interface:
                return None if route.interface.source_dest_check else route.interface.private_ip_address
            if route.destination_cidr_block == "0.0.0.0/0":
                return route.gateway.id
    return None


def describe(backend, instance):
    first = instance.nics[0]
    vpc = backend.get_vpc(first.subnet.vpc_id)
    key = backend.key_pairs.get(instance.key_name)
    return {
        "id": instance.id,
        "tags": tags_of(instance),
        "on": instance.state in ("pending", "running"),
        "type": instance.instance_type,
        "windows": instance.platform == "windows",
        "imageId": instance.image_id,
        "diskGb": root_volume_of(instance).size,
        "vpc": {"id": vpc.id, "cidr": vpc.cidr_block},
        "addresses": [instance.nics[index].private_ip_address for index in sorted(instance.nics)],
        "publicAddress": first.public_ip,
        "defaultRoute": route_of(backend, first),
        "dhcp": vpc.dhcp_options.options if vpc.dhcp_options else {},
        "amazonResolver": str(vpc.enable_dns_support).lower() == "true",
        "userData": instance.user_data.decode() if instance.user_data else "",
        "publicKey": key and key.public_key,
    }


def instances(backend):
    alive = [each for each in backend.all_instances() if each.state not in ("shutting-down", "terminated")]
    return [describe(backend, each) for each in alive]


def halt(backend, instance_id, reason):
    """An instance stops unasked: from inside, or because its host has failed."""
    instance = backend.get_instance(instance_id)
    instance._state.name, instance._state.code = "stopped", 80
    instance.state_reason = StateReason(f"{reason}: it stopped", reason)


def terminate(backend, instance_id):
    backend.get_instance(instance_id).terminate()


def quotas(backend, **changes):
    quotas_of(backend).update(changes)
    return quotas_of(backend)


def place(backend):
    return f"{backend.account_id} {backend.region_name}"


def handle(do, region, account=None, accessKey="", **more):
    action = {each.__name__: each for each in (inventory, instances, halt, terminate, quotas, place, named, denied)}[do]
    return action(ec2_backends[account or get_account_id_from(accessKey)][region], **more)
